extends TestCase
## Maps as `.res` and `.tres` files.

const Files := preload("files.gd")

## The heights of the maps in `fixtures/heightmaps`. Those files are never rewritten: a new format gets new ones.
const AWKWARD: Array[float] = [0.1, 1.0 / 3.0, -8848.86, NAN, 1e-40, 9e29]
const CELL_SIZE := Vector2(1.0 / 3.0, 30.000002)


func test_saved_maps_of_every_format_version_still_open() -> void:
	for file in ["version_1.res", "version_1.tres", "version_2.res", "version_2.tres"]:
		_check_same(load("res://fixtures/heightmaps".path_join(file)), _awkward_map())


func test_a_map_survives_bit_for_bit() -> void:
	var large := CdlodHeightmap.from_noise(Vector2i(100, 37))
	large.set_region(Rect2i(50, 20, 2, 1), [NAN, -1.0 / INF])
	for map in [_awkward_map(), large, CdlodHeightmap.new()]:
		for file in ["map.res", "map.tres"]:
			for flags in [ResourceSaver.FLAG_NONE, ResourceSaver.FLAG_COMPRESS]:
				check_equal(ResourceSaver.save(map, Files.path_of(file), flags), OK)
				_check_same(_open(file), map)


func test_a_map_loads_on_a_thread() -> void:
	for path in [Files.path_of("threaded.res"), Files.path_of("threaded.tres")]:
		ResourceSaver.save(_awkward_map(), path)
		_check_same(load_on_a_thread(path), _awkward_map())


func test_a_duplicate_is_a_map_of_its_own() -> void:
	var map := _awkward_map()
	var copy: CdlodHeightmap = map.duplicate()
	_check_same(copy, map)
	copy.set_region(Rect2i(0, 0, 1, 1), [5])
	_check_same(map, _awkward_map())


func test_a_reloaded_map_reaches_its_terrain() -> void:
	var path := Files.path_of("reloaded.res")
	ResourceSaver.save(CdlodHeightmap.from_heights(Vector2i(2, 2), [1, 1, 1, 1]), path)
	var terrain := CdlodTerrain.new()
	terrain.heightmap = load(path)
	add_child(terrain)
	ResourceSaver.save(CdlodHeightmap.from_heights(Vector2i(3, 2), [7, 7, 7, 7, 7, 7]), path)
	ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	check_equal(terrain.get_height(Vector3.ZERO), 7)


func test_a_newer_format_is_refused_and_survives_being_saved_again() -> void:
	_write_altered("newer.tres", '"format_version": 1', '"format_version": 99')
	expect_error("format version 99, which is newer")
	var map := _open("newer.tres")
	check_equal(Files.heights_of(map), [0, 0, 0, 0])
	ResourceSaver.save(map, Files.path_of("newer.tres"))
	var text := FileAccess.get_file_as_string(Files.path_of("newer.tres"))
	Files.write("restored.tres", text.replace('"format_version": 99', '"format_version": 1').to_utf8_buffer())
	_check_same(_open("restored.tres"), _awkward_map())


func test_damaged_data_gives_one_error() -> void:
	var damage := [
		['"format_version": 1', '"format_version": "one"'],
		['"format_version": 1', '"format_version": 0'],
		["Vector2i(3, 2)", "Vector2i(3, 3)"],
		["Vector2i(3, 2)", "Vector2i(-3, -2)"],
		['"heights"', '"depths"'],
		['"cell_size"', '"cell"'],
	]
	for change: Array in damage:
		_write_altered("damaged.tres", change[0], change[1])
		expect_error("CdlodHeightmap: cannot open")
		check_equal(_open("damaged.tres").get_size(), Vector2i(2, 2))


func test_zeroed_bytes_or_a_flipped_bit_give_one_error() -> void:
	ResourceSaver.save(CdlodHeightmap.from_noise(Vector2i(65, 65)), Files.path_of("sound.res"))
	var zeroed := FileAccess.get_file_as_bytes(Files.path_of("sound.res"))
	var flipped := zeroed.duplicate()
	for at in range(8000, 10000):
		zeroed[at] = 0
	flipped[9000] ^= 1
	for bytes in [zeroed, flipped]:
		Files.write("unsound.res", bytes)
		expect_error("does not match its checksum")
		check_equal(_open("unsound.res").get_size(), Vector2i(2, 2))


func test_the_checksum_covers_every_entry() -> void:
	var changes := {size = Vector2i(2, 3), checksum = 0}
	for key in ["cell_size", "original_range", "heights"]:
		changes[key] = _awkward_map().get("_data")[key]
		changes[key][0] ^= 1
	for key: String in changes:
		var data: Dictionary = _awkward_map().get("_data")
		data[key] = changes[key]
		expect_error("does not match its checksum")
		CdlodHeightmap.new().set("_data", data)


func _awkward_map() -> CdlodHeightmap:
	var map := CdlodHeightmap.from_heights(Vector2i(3, 2), AWKWARD)
	map.cell_size = CELL_SIZE
	return map


func _open(file: String) -> CdlodHeightmap:
	return ResourceLoader.load(Files.path_of(file), "", ResourceLoader.CACHE_MODE_IGNORE)


func _write_altered(file: String, old: String, new: String) -> void:
	var text := FileAccess.get_file_as_string("res://fixtures/heightmaps/version_1.tres")
	Files.write(file, text.replace(old, new).to_utf8_buffer())


func _check_same(actual: CdlodHeightmap, expected: CdlodHeightmap) -> void:
	check_equal([actual.get_size(), actual.cell_size], [expected.get_size(), expected.cell_size])
	check(Files.heights_of(actual).to_byte_array() == Files.heights_of(expected).to_byte_array())
