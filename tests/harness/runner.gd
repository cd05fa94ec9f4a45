extends Node
## Runs each `test_*` or `bench_*` method of the script named on the command line, on a fresh instance.
## It only prints what happens: `cargo xtask test` judges the log.


func _ready() -> void:
	# The root takes no children while it is still adding this node.
	await get_tree().process_frame
	var path := OS.get_cmdline_user_args()[0]
	var script: GDScript = load(path)
	if script != null and script.can_instantiate():
		var cases := _cases_of(script)
		if cases.is_empty():
			printerr("@test fail %s has no test" % path)
		var filter := OS.get_environment("QUADLAND_CASE")
		for case: String in cases:
			if filter.is_empty() or filter in case:
				await _run(script, case)
		printerr("@test finished")
	get_tree().quit()


## Tests step as fast as they can. On a busy machine Jolt's workers would fall behind, and it would run out of jobs.
func _physics_process(_delta: float) -> void:
	if ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics":
		OS.delay_msec(1)


func _cases_of(script: GDScript) -> PackedStringArray:
	var cases := PackedStringArray()
	for method: Dictionary in script.get_script_method_list():
		var case: String = method.name
		if (case.begins_with("test_") or case.begins_with("bench_")) and case not in cases:
			cases.append(case)
	return cases


func _run(script: GDScript, case: String) -> void:
	printerr("@test begin ", case)
	var test: TestCase = script.new()
	add_child(test)
	await test.call(case)
	var assertions := test.assertion_count
	test.queue_free()
	await get_tree().process_frame
	await get_tree().process_frame
	printerr("@test end ", assertions)
