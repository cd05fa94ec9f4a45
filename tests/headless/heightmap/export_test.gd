extends TestCase
## `export_file`, and loading what it wrote.

const Files := preload("files.gd")
const Worlds := preload("../world/worlds.gd")
const EXACT := ["tif", "exr"]
const ALL := ["tif", "exr", "png", "r16"]

var _map := Worlds.whole(Vector2i(513, 270))


func test_a_job_writes_the_map_as_it_was_with_its_edits_holes_and_cells() -> void:
	_map.cell_size = Vector2(0.1, 30)
	_map.set_region(Rect2i(255, 256, 3, 1), [NAN, -12.3, NAN])
	var expected := _map.duplicate()
	var jobs := ALL.map(func(format: String) -> CdlodJob: return _map.export_file(_path(format)))
	_map.set_region(Rect2i(512, 269, 1, 1), [1000.0])
	for index in ALL.size():
		check_equal([jobs[index].wait(), jobs[index].get_progress()], [OK, 1.0])
		_check_file(ALL[index], expected)
		check_equal(_load(ALL[index]).cell_size, _map.cell_size)


func test_every_kind_of_map_is_written() -> void:
	var kinds := Worlds.saveable_kinds().merged(
		{generated = Worlds.generated(Vector2i(300, 40)), derived = _map.derived()}
	)
	kinds.endless = kinds.endless.cropped(Rect2i(16_776_900, 5, 317, 300))
	for kind: String in kinds:
		var format: String = ALL[kinds.keys().find(kind) % ALL.size()]
		kinds[kind].set_region(Rect2i(7, 9, 1, 1), [NAN])
		check_equal(await kinds[kind].export_file(_path(format)).finished, OK, kind)
		_check_file(format, kinds[kind].cropped(Rect2i(0, 0, 300, 40)))


func test_a_refined_part_of_a_survey_keeps_its_place() -> void:
	var text := "ncols 3 nrows 3 xllcenter 380000 yllcenter 3790000 cellsize 32  1 2 3  4 5 6  7 8 9"
	Files.write("survey.prj", "EPSG:32611".to_utf8_buffer())
	var survey := CdlodHeightmap.load_file(Files.write("survey.asc", text.to_utf8_buffer()))
	var part := survey.refined(4).cropped(Rect2i(1, 2, 7, 5))
	for format: String in ALL:
		check_equal(part.export_file(_path(format)).wait(), OK)
		check_near(_corner_of(_load(format)), _corner_of(part), 1e-10, format)
		check_equal(_load(format).cell_size, Vector2(8, 8))


func test_a_picture_alone_spans_the_height_range() -> void:
	check_equal(_map.export_file(_path("png")).wait(), OK)
	var alone := CdlodHeightmap.load_buffer(_bytes_of("png"), {height_range = _map.get_height_range()})
	check_near(Files.heights_of(alone), Files.heights_of(_map), 44.0 / 65535.0)
	check_equal(Image.load_from_file(_path("png")).get_size(), _map.get_size())


func test_a_new_tiff_is_not_described_by_the_old_ones_files() -> void:
	var scaled := "<PAMDataset><PAMRasterBand><Scale>2</Scale></PAMRasterBand></PAMDataset>"
	Files.write("exported.tif.aux.xml", scaled.to_utf8_buffer())
	check_equal(_map.export_file(_path("tif")).wait(), OK)
	_check_file("tif", _map)


func test_a_job_that_is_cancelled_or_fails_leaves_the_old_files() -> void:
	var huge := CdlodHeightmap.from_endless_noise().cropped(Rect2i(0, 0, 23_000, 23_000))
	for format: String in ALL:
		_map.export_file(_path(format)).wait()
		var before := [_bytes_of(format), _bytes_of(format + ".aux.xml"), _drafts()]
		var job := huge.export_file(_path(format))
		job.cancel()
		check_equal(await job.finished, ERR_SKIP)
		var wrong := CdlodHeightmap.from_generator(Vector2i(9, 9), func(_first, _step, _count): return 1, Vector2.ONE)
		expect_error("The ground that is lost is a hole")
		expect_error("export_file: cannot write")
		check_equal(wrong.export_file(_path(format)).wait(), ERR_FILE_CANT_READ)
		check([_bytes_of(format), _bytes_of(format + ".aux.xml"), _drafts()] == before, format)

	DirAccess.make_dir_absolute(Files.path_of("blocked.png.aux.xml"))
	for path: String in ["no such folder/a.tif", "blocked.png"]:
		expect_error("export_file: cannot write")
		check_equal(_map.export_file(Files.path_of(path)).wait(), ERR_FILE_CANT_WRITE)
		check(not FileAccess.file_exists(Files.path_of(path)))


func test_a_wrong_path_or_too_large_a_map_is_refused() -> void:
	expect_error('export_file: path is "user://a.jpg"; it must end in')
	check_equal(_map.export_file("user://a.jpg"), null)
	var endless := CdlodHeightmap.from_endless_noise()
	expect_error("export_file: the map has 16777217 x 16777217 samples, and a .tif file takes at most")
	check_equal(endless.export_file("user://a.tif"), null)
	expect_error("a .png file takes at most 131073 a side")
	check_equal(endless.cropped(Rect2i(0, 0, 200_000, 2)).export_file("user://a.png"), null)


func _path(format: String) -> String:
	return Files.path_of("exported." + format)


func _bytes_of(format: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_path(format))


func _drafts() -> PackedStringArray:
	var folder := DirAccess.open(Files.FOLDER)
	folder.include_hidden = true
	return Array(folder.get_files()).filter(func(file: String) -> bool: return file.ends_with(".tmp"))


func _load(format: String) -> CdlodHeightmap:
	return CdlodHeightmap.load_file_with(_path(format), {nodata = "hole"})


func _corner_of(map: CdlodHeightmap) -> PackedFloat64Array:
	var terrain := CdlodTerrain.new()
	terrain.heightmap = map
	var place := terrain.position_to_geo(terrain.sample_position(Vector2i(6, 4)))
	terrain.free()
	return place


## Compares as much of the file as `expected` covers.
func _check_file(format: String, expected: CdlodHeightmap) -> void:
	var loaded := _load(format)
	var span := loaded.get_height_range().y - loaded.get_height_range().x
	var tolerance := 0.0 if format in EXACT else 1.01 * span / 65535.0 + 1e-4
	var heights := Files.heights_of(expected)
	var found := loaded.get_region(Rect2i(Vector2i.ZERO, expected.get_size()))
	var wrong := 0
	for index in heights.size():
		wrong += int(is_nan(found[index]) != is_nan(heights[index]) or absf(found[index] - heights[index]) > tolerance)
	check_equal(wrong, 0, format)
