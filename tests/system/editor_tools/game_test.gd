extends TestCase
## Runs in the exported game.

const Record = preload("res://record.gd")


func test_every_scene_has_the_ground_that_the_editor_had():
	var records = bytes_to_var(FileAccess.get_file_as_bytes(Record.FILE))
	check_equal(records.size(), 5)
	for path in records:
		var level = load(path).instantiate()
		check_equal(Record.of(level.get_node("Terrain")), records[path], path)
		level.free()
