extends TestCase
## The samples are files in `res://samples`, named after their page and line. An error in one fails the run.


func test_every_script_runs() -> void:
	for file: String in DirAccess.get_files_at("res://samples"):
		if file.ends_with(".gd"):
			print(file)
			var script: GDScript = load("res://samples/" + file)
			if check(script != null and script.can_instantiate(), file):
				await _run(script.new())


func _run(sample: Object) -> void:
	if sample is Node:
		add_child(sample)
		await physics_frames(5)
		sample.free()
