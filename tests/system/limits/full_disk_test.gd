extends TestCase
## The map whose first import ran out of disk.


func test_the_next_import_has_mended_it() -> void:
	var map: CdlodHeightmap = load("res://rough.r32")
	check_equal(map.get_size(), Vector2i(2049, 2049))
	check(map.get_region(Rect2i(0, 0, 2049, 2049)).to_byte_array() == FileAccess.get_file_as_bytes("res://rough.r32"))
