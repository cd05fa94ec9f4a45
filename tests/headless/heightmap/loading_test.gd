extends TestCase
## Loading files and buffers. The Rust tests of `rust/elevation` cover each format's many forms.

const Files := preload("files.gd")
const GRID := "ncols 3\nnrows 2\ncellsize 10\nnodata_value -1\n1 2 3\n4 -1 6\n"


func test_a_sixteen_bit_png_keeps_every_level_with_or_without_gamma() -> void:
	var row := range(30000, 30256)
	var plain := CdlodHeightmap.load_file(Files.write("plain.png", Files.png16([row, row])))
	var with_gamma := CdlodHeightmap.load_file(Files.write("gamma.png", Files.png16([row, row], true)))
	check_equal(plain.get_size(), Vector2i(256, 2))
	check_equal(Files.heights_of(with_gamma), Files.heights_of(plain))
	for x in 256:
		check_near(plain.get_sample(x, 1), (30000 + x) * 100.0 / 65535.0, 0.00001)


func test_pictures_that_the_engine_wrote() -> void:
	var image := Image.create(32, 16, false, Image.FORMAT_RGB8)
	var expected := []
	for index in 32 * 16:
		var shade := index % 32 * 5 + (index >> 5) * 6
		image.set_pixel(index % 32, index >> 5, Color8(shade, shade, shade))
		expected.append(shade)
	var lossless := [image.save_png_to_buffer(), image.save_webp_to_buffer()]
	for file: PackedByteArray in lossless + [image.save_jpg_to_buffer(0.9), image.save_webp_to_buffer(true, 0.9)]:
		var map := CdlodHeightmap.load_buffer(file, {height_range = Vector2(0, 255)})
		check_near(Files.heights_of(map), expected, 0.0 if file in lossless else 4.0)


func test_exr_is_not_clamped() -> void:
	for format in [Image.FORMAT_RF, Image.FORMAT_RH, Image.FORMAT_RGBF, Image.FORMAT_RGBAH]:
		var image := Image.create(2, 2, false, format)
		for index in 4:
			var height: float = [0.0, 0.5, 1000.0, 2000.0][index]
			image.set_pixel(index & 1, index >> 1, Color(height, height, height))
		image.save_exr(Files.path_of("tall.exr"))
		check_equal(Files.heights_of(CdlodHeightmap.load_file(Files.path_of("tall.exr"))), [0, 0.5, 1000, 2000])


func test_colours_need_an_encoding() -> void:
	var image := Image.create(2, 2, false, Image.FORMAT_RGB8)
	image.fill(Color8(129, 2, 128))
	var path := Files.write("tile.png", image.save_png_to_buffer())
	expect_error("`encoding`")
	check_equal(CdlodHeightmap.load_file(path), null)
	check_equal(CdlodHeightmap.load_file_with(path, {encoding = "terrarium"}).get_sample(0, 0), 258.5)
	check_near(CdlodHeightmap.load_file_with(path, {"encoding": &"terrain_rgb"}).get_sample(0, 0), 835478.4, 0.1)


func test_raw_options() -> void:
	var options := {size = Vector2i(3, 2), sample_type = "i16", byte_order = "big", cell_size = Vector2(2, 3)}
	var map := CdlodHeightmap.load_buffer(Files.words([-1, 2, 3, 4, 5, 600], true), options)
	check_equal(Files.heights_of(map), [-1, 2, 3, 4, 5, 600])
	check_equal([map.get_size(), map.cell_size], [Vector2i(3, 2), Vector2(2, 3)])


func test_raw_of_the_wrong_length_says_what_would_fit() -> void:
	var short := Files.write("short.r16", Files.words(range(33 * 33)).slice(0, -1))
	expect_error("2177 bytes")
	check_equal(CdlodHeightmap.load_file(short), null)
	expect_error("33 x 33")
	check_equal(CdlodHeightmap.load_file(short), null)
	expect_error("100 x 37")
	check_equal(CdlodHeightmap.load_file(Files.write("oblong.raw", Files.words(range(3700)))), null)


func test_missing_samples_are_filled_or_kept() -> void:
	var filled := CdlodHeightmap.load_buffer(GRID.to_utf8_buffer(), {})
	check_near(filled.get_sample(1, 1), 4.0, 0.01)
	var holed := CdlodHeightmap.load_buffer(GRID.to_utf8_buffer(), {nodata = "hole", nodata_value = 6})
	check(is_nan(holed.get_sample(1, 1)) and is_nan(holed.get_sample(2, 1)))
	check_equal(holed.get_height_range(), Vector2(1, 4))


func test_an_absolute_path_with_a_projection_file_beside_it() -> void:
	Files.write("Höhen in feet.prj", 'PROJCS["Plane",UNIT["Foot",0.3048]]'.to_utf8_buffer())
	var path := ProjectSettings.globalize_path(Files.write("Höhen in feet.ASC", GRID.to_utf8_buffer()))
	expect_warning("`height_unit`")
	var map := CdlodHeightmap.load_file(path)
	check_near(map.cell_size, Vector2(3.048, 3.048), 0.00001)
	check_equal(map.get_sample(0, 0), 1.0)
	var metres := {"feet": 0.3048, &"metres": 1.0, "cm": 0.01, 2: 2.0, -0.5: -0.5}
	for unit: Variant in metres:
		check_near(CdlodHeightmap.load_file_with(path, {height_unit = unit}).get_sample(0, 0), metres[unit], 0.000001)


func test_a_zipped_srtm_tile() -> void:
	var zip := ZIPPacker.new()
	zip.open(Files.path_of("download.zip"))
	zip.start_file("N59E010.hgt")
	zip.write_file(Files.words([10, 20, 30, -40], true))
	zip.close_file()
	zip.close()
	var map := CdlodHeightmap.load_file(Files.path_of("download.zip"))
	check_equal(Files.heights_of(map), [10, 20, 30, -40])
	check_near(map.cell_size, Vector2(56499, 111132), 1.0)


func test_zipped_and_gzipped_tiles_join_in_any_order() -> void:
	var zip := ZIPPacker.new()
	zip.open(Files.path_of("west.zip"))
	zip.start_file("N00E010.hgt")
	zip.write_file(Files.words([1, 2, 3, 4], true))
	zip.close_file()
	zip.close()
	var packed := Files.words([5, 6, 7, 8], true).compress(FileAccess.COMPRESSION_GZIP)
	var paths := [Files.path_of("west.zip"), Files.write("N00E013.hgt.gz", packed)]
	for order: Array in [paths, [paths[1], paths[0]]]:
		var map := CdlodHeightmap.from_files_with(order, {gap_height = -1})
		check_equal(Files.heights_of(map), [1, 2, -1, 5, 6, 3, 4, -1, 7, 8])
	check(is_nan(CdlodHeightmap.from_files(paths).get_sample(2, 0)))


func test_a_vrt_is_the_join_of_its_sources() -> void:
	var folder := "res://fixtures/elevation/"
	var joined := CdlodHeightmap.from_files([folder + "lzw.tif", folder + "mask_beside.tif"])
	for map in [CdlodHeightmap.load_file(folder + "joined.vrt"), CdlodHeightmap.from_files([folder + "joined.vrt"])]:
		check_equal([Files.heights_of(map), map.cell_size], [Files.heights_of(joined), Vector2(30, 20)])
	expect_error('"%slzw.tif" and "%sgrid.asc" are in different coordinate systems' % [folder, folder])
	check_equal(CdlodHeightmap.from_files([folder + "joined.vrt", folder + "grid.asc"]), null)


func test_a_bad_file_gives_one_error_with_its_path_and_cause() -> void:
	var causes := {
		Files.path_of("absent.png"): "there is no such file",
		"res://absent.tif": "there is no such file",
		"": "there is no such file",
		Files.FOLDER: "there is no such file",
		Files.write("empty.tif", []): "the file is empty",
		Files.write("cut.png", Files.png16([range(99), range(99)]).slice(0, 60)): "the file is cut off",
		Files.write("far.tif", "49492a00ffffff7f".hex_decode()): "the file is cut off",
		Files.write("text.png", "hello".to_utf8_buffer()): "the file is named as a PNG",
		Files.write("vast.asc", "ncols 99999 nrows 99999 1".to_utf8_buffer()): "99999 x 99999 samples is too large",
	}
	for path: String in causes:
		expect_error('"%s": %s' % [path, causes[path]])
		check_equal(CdlodHeightmap.load_file(path), null)
	expect_error("empty")
	check_equal(CdlodHeightmap.load_buffer([], {}), null)


func test_a_bad_option_gives_one_error_with_its_name() -> void:
	var bad_values := {
		"heightrange": [Vector2.ONE],
		7: [1],
		"height_range": [5, null, Vector2(0, INF), self],
		"cell_size": [Vector2.ZERO, Vector2(1, NAN), Vector2(-1, 1), "big"],
		"encoding": ["gray", 1, "terrarium"],
		"size": [Vector2i(-3, 3), Vector2i.ONE, Vector2(2.5, 2), Vector2(NAN, 2)],
		"sample_type": ["u24"],
		"byte_order": ["middle"],
		"nodata_value": ["none"],
		"nodata": [-9999],
		"height_unit": ["cubits", 0, NAN, Vector2.ONE],
		"gap_height": ["sea", INF],
	}
	for option: Variant in bad_values:
		for value: Variant in bad_values[option]:
			expect_error("`%s`" % option)
			check_equal(CdlodHeightmap.load_buffer(GRID.to_utf8_buffer(), {option: value}), null)


func test_worker_threads_load_at_once() -> void:
	var path := Files.write("shared.png", Files.png16([range(500), range(500)]))
	var maps := []
	maps.resize(32)
	var task := func(index: int) -> void: maps[index] = CdlodHeightmap.load_file(path)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(task, maps.size()))
	for map: CdlodHeightmap in maps:
		check_equal(Files.heights_of(map), Files.heights_of(CdlodHeightmap.load_file(path)))
