extends TestCase
## Real elevation files against what GDAL, Pillow and OpenEXR read from them.

const Files := preload("files.gd")


func test_every_file_matches_what_other_readers_found() -> void:
	var listing := shared_data_path("expected.json")
	if listing.is_empty():
		skip("the optional folder of real elevation files is absent")
		return
	var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(listing))
	for file: String in expected:
		_check_file(file, expected[file])


func _check_file(file: String, expected: Dictionary) -> void:
	var options: Dictionary = expected.options
	if options.has("height_range"):
		options.height_range = _vector(options.height_range)
	var map := CdlodHeightmap.load_file_with(shared_data_path(file), options)
	check_equal(map.get_size(), Vector2i(_vector(expected["size"])), file)
	check_near(map.get_height_range(), _vector(expected["range"]), 0.001, file)
	check_near(map.cell_size / _vector(expected.get("cell_size", [1, 1])), Vector2.ONE, 0.001, file)
	for sample: Array in expected.samples:
		check_near(map.get_sample(int(sample[0]), int(sample[1])), sample[2], 0.001, file)
	check_equal(_hole_count(map), 0, file)

	var download := CdlodHeightmap.load_buffer(FileAccess.get_file_as_bytes(shared_data_path(file)), options)
	check(Files.heights_of(download) == Files.heights_of(map), file)
	options.nodata = "hole"
	check_equal(_hole_count(CdlodHeightmap.load_file_with(shared_data_path(file), options)), expected.missing, file)


func _hole_count(map: CdlodHeightmap) -> int:
	var count := 0
	for height in Files.heights_of(map):
		count += int(is_nan(height))
	return count


func _vector(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1])
