extends TestCase
## What the editor made of the files that `cargo xtask test` dropped in this project.


func test_a_geotiff_is_a_heightmap_with_no_setting_touched() -> void:
	for path in ["res://hills.tif", "res://Shouting.TIFF"]:
		var map: CdlodHeightmap = load(path)
		_check_hills(map, 0.001)
		check_equal(map.cell_size, Vector2(30, 20))


func test_a_picture_stays_a_texture() -> void:
	check(load("res://texture.png") is Texture2D)
	_check_hills(CdlodHeightmap.load_file_with("res://texture.png", {height_range = Vector2(200, 600)}), 0.004)


func test_a_picture_imported_as_a_heightmap_keeps_its_sixteen_bits() -> void:
	var map: CdlodHeightmap = load("res://chosen.png")
	_check_hills(map, 0.004)
	check_equal(map.cell_size, Vector2(4, 5))


func test_the_dock_describes_a_raw_file() -> void:
	var map: CdlodHeightmap = load("res://oblong.raw")
	check_equal(map.get_region(Rect2i(0, 0, 2, 2)), [1, 2, 4, 5])
	check(is_nan(map.get_sample(2, 1)))


func test_the_dock_offers_every_option() -> void:
	var settings := ConfigFile.new()
	settings.load("res://hills.tif.import")
	var expected := ["height_range", "cell_size", "encoding", "size", "sample_type", "byte_order"]
	expected += ["nodata", "nodata_value", "height_unit", "gap_height", "crop", "refine", "roughness"]
	check_equal(settings.get_section_keys("params"), expected)


func test_text_grids_and_srtm_tiles_are_imported() -> void:
	for path in ["res://grid.asc", "res://N00E010.hgt", "res://N00E011.zip.hgt"]:
		check_equal(load(path).get_region(Rect2i(0, 0, 2, 2)), [1, 2, 3, 4], path)


func test_every_newer_format_is_imported() -> void:
	for path in ["res://bands.bil", "res://points.xyz", "res://shades.pgm"]:
		check_near(load(path).get_region(Rect2i(0, 0, 2, 2)), [1, 2, 3, 4], 0.0001, path)
	check_equal(_map("joined.vrt").get_region(Rect2i(0, 0, 5, 1)), [1, 2, -1, 1, 2])


func test_the_dock_gives_the_unit_of_heights() -> void:
	check_near(_map("feet.asc").get_sample(0, 0), 0.3048, 0.00001)


func test_a_change_beside_a_map_imports_it_again() -> void:
	check_equal(_map("bands.bil").cell_size, Vector2(7, 7), "its .hdr changed")
	check_equal(_map("grid.asc").cell_size, Vector2(10000, 10000), "it gained a .prj")
	check_equal(_map("feet.asc").cell_size, Vector2(10, 10), "it lost its .prj")
	check_equal(_map("joined.vrt").get_sample(4, 1), 9, "its source changed")


func test_the_dock_crops_and_refines() -> void:
	var map: CdlodHeightmap = load("res://part.tif")
	var hills := CdlodHeightmap.load_file("res://hills.tif")
	var part := hills.cropped(Rect2i(8, 16, 9, 5))
	var all := Rect2i(0, 0, 33, 17)
	check_equal([map.get_size(), map.cell_size], [all.size, Vector2(7.5, 5)])
	check_equal(map.get_sample(4, 8), hills.get_sample(9, 18))
	check_equal(map.get_region(all), part.refined(4, 3.0).get_region(all))
	check(map.get_region(all) != part.refined(4).get_region(all), "roughness counts")


func test_an_import_of_the_first_release_still_opens() -> void:
	var map: CdlodHeightmap = load("res://earlier.asc")
	check_equal(map.get_size(), Vector2i(3, 2))
	check_near(map.get_region(Rect2i(0, 0, 2, 1)), [0.1, 1.0 / 3.0], 1e-7)


func test_an_archive_is_left_alone() -> void:
	check(not FileAccess.file_exists("res://notes.zip.import"))


func test_an_imported_map_loads_on_a_thread() -> void:
	_check_hills(load_on_a_thread("res://hills.tif"), 0.001)


func test_a_uid_path_reaches_the_file() -> void:
	var uid := ResourceUID.id_to_text(ResourceLoader.get_resource_uid("res://N00E010.hgt"))
	check_equal(CdlodHeightmap.load_file(uid).get_sample(1, 1), 4)


func _map(file: String) -> CdlodHeightmap:
	return load("res://" + file)


func _check_hills(map: CdlodHeightmap, tolerance: float) -> void:
	check_equal(map.get_size(), Vector2i(65, 65))
	for z in 65:
		for x in 65:
			check_near(map.get_sample(x, z), 400.0 + 200.0 * sin(x / 7.0) * cos(z / 9.0), tolerance)
