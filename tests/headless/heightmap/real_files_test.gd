extends TestCase
## Elevation files from other writers, against what GDAL, Pillow and OpenEXR read from them.

const Files := preload("files.gd")


func test_files_that_gdal_wrote() -> void:
	_check_folder("res://fixtures/elevation/expected.json")


func test_downloaded_files() -> void:
	if shared_data_path("expected.json").is_empty():
		skip("the optional folder of real elevation files is absent")
		return
	for listing in [shared_data_path("expected.json"), shared_data_path("more/expected.json")]:
		if not listing.is_empty():
			_check_folder(listing)


func test_downloaded_tiles_join_in_any_order() -> void:
	var listing := shared_data_path("tiles/expected.json")
	if listing.is_empty():
		skip("the optional folder of real tiles is absent")
		return
	var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(listing))
	var paths := []
	for file in DirAccess.get_files_at(listing.get_base_dir()):
		if file.ends_with(".tif"):
			paths.append(listing.get_base_dir().path_join(file))
	var map := CdlodHeightmap.from_files(paths)
	_check_heights(map, expected, listing)
	check_near(map.cell_size / _vector(expected.cell_size), Vector2.ONE, 0.01)
	paths.reverse()
	check(Files.heights_of(CdlodHeightmap.from_files(paths)) == Files.heights_of(map))


func _check_folder(listing: String) -> void:
	var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(listing))
	check(not expected.is_empty(), listing)
	for file: String in expected:
		_check_file(listing.get_base_dir().path_join(file), expected[file])


func _check_file(path: String, expected: Dictionary) -> void:
	var options: Dictionary = expected.options
	if options.has("height_range"):
		options.height_range = _vector(options.height_range)
	var map := CdlodHeightmap.load_file_with(path, options)
	_check_heights(map, expected, path)
	check_near(map.cell_size / _vector(expected.get("cell_size", [1, 1])), Vector2.ONE, 0.001, path)

	if _stands_alone(path):
		var download := CdlodHeightmap.load_buffer(FileAccess.get_file_as_bytes(path), options)
		check(Files.heights_of(download) == Files.heights_of(map), path)
	options.nodata = "hole"
	check_equal(_hole_count(CdlodHeightmap.load_file_with(path, options)), expected.missing, path)


func _check_heights(map: CdlodHeightmap, expected: Dictionary, path: String) -> void:
	# No two JPEG decoders round alike.
	var tolerance := 1.0 if path.ends_with("jpeg.tif") else 0.001
	check_equal(map.get_size(), Vector2i(_vector(expected["size"])), path)
	check_near(map.get_height_range(), _vector(expected["range"]), tolerance, path)
	for sample: Array in expected.samples:
		check_near(map.get_sample(int(sample[0]), int(sample[1])), sample[2], tolerance, path)
	check_equal(_hole_count(map), 0, path)


func _stands_alone(path: String) -> bool:
	var others := [path.get_basename() + ".hdr", path.get_basename() + ".tfw", path + ".msk"]
	return not path.ends_with(".vrt") and not others.any(FileAccess.file_exists)


func _hole_count(map: CdlodHeightmap) -> int:
	var count := 0
	for height in Files.heights_of(map):
		count += int(is_nan(height))
	return count


func _vector(pair: Array) -> Vector2:
	return Vector2(pair[0], pair[1])
