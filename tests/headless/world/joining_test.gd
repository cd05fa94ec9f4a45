extends TestCase
## Many files as one map, and where it lies on the globe.

const Worlds := preload("worlds.gd")
const Files := preload("../heightmap/files.gd")
const Grounds := preload("../surface/grounds.gd")


func test_real_tiles_join_in_any_order_and_know_their_place() -> void:
	var listing := shared_data_path("tiles/expected.json")
	if listing.is_empty():
		return skip("the optional folder of real elevation files is absent")
	var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(listing))
	for order: Array in [[0, 1, 2, 3], [3, 1, 0, 2], [2, 3, 1, 0]]:
		var map := CdlodHeightmap.from_files(
			order.map(func(tile: int) -> String: return shared_data_path("tiles/los_angeles_tile_%d.tif" % tile))
		)
		check_equal([map.get_size().x, map.get_size().y], expected["size"])
		check_near([map.get_height_range().x, map.get_height_range().y], expected["range"], 0.001)
		check_near([map.cell_size.x, map.cell_size.y], expected.cell_size, 0.1)
		for sample: Array in expected.samples:
			check_near(map.get_sample(int(sample[0]), int(sample[1])), sample[2], 0.001)
		for place: Array in expected.places:
			_check_place(map, Vector2i(place[0], place[1]), place[2], place[3])


func test_a_place_survives_refining_cropping_and_saving() -> void:
	var map := CdlodHeightmap.from_files([_tile("N44W072.hgt", 10), _tile("N45W072.hgt", 10)])
	check_equal(map.get_size(), Vector2i(5, 9), "the two share a row")
	var part := map.refined(4).cropped(Rect2i(4, 8, 9, 20))
	for copy: CdlodHeightmap in [part, Worlds.reopened(part, "part.res"), Worlds.paged(part, "part.qland")]:
		_check_place(copy, Vector2i(4, 8), 45.0, -71.5)
	_check_place(Worlds.reopened(map, "joined.tres"), Vector2i(1, 0), 46.0, -71.75)
	var elsewhere := Grounds.add_terrain(self, map).geo_to_position(43.0, -71.5)
	check(is_nan(elsewhere.y) and elsewhere.z > 200_000.0, str(elsewhere))


func test_a_gap_is_a_hole_or_the_gap_height() -> void:
	var paths := [_tile("N44W072.hgt", 10), _tile("N45W071.hgt", 20)]
	check(is_nan(CdlodHeightmap.from_files(paths).get_sample(0, 0)))
	var map := CdlodHeightmap.from_files_with(paths, {gap_height = -2.0, crop = Rect2i(0, 0, 9, 6), refine = 2})
	check_equal([map.get_size(), map.get_sample(0, 0), map.get_sample(16, 0)], [Vector2i(17, 11), -2.0, 20.0])


func test_tiles_too_far_apart_to_hold_are_read_as_they_are_needed() -> void:
	var paths := []
	for tile: Array in [[0, 10], [700, 20]]:
		paths.append(Files.write("far_x%d_y0.r32" % tile[0], Grounds.filled(201 * 201, tile[1]).to_byte_array()))
	var map := CdlodHeightmap.from_files_with(paths, {gap_height = 1.0})
	var last := map.get_size().x - 1
	check(last > 131_073)
	map.set_region(Rect2i(5, 5, 1, 1), [3.0])
	for copy: CdlodHeightmap in [map, Worlds.reopened(map, "far.res")]:
		check_equal([5, 6, 70_000, last].map(func(x: int) -> float: return copy.get_sample(x, 5)), [3, 10, 1, 20])
		check_equal(copy.get_height_range(), Vector2(1, 20))
	check(FileAccess.get_file_as_bytes(Files.path_of("far.res")).size() < 3000)


func _tile(file_name: String, height: int) -> String:
	return Files.write(file_name, Files.words(range(25).map(func(_index: int) -> int: return height), true))


func _check_place(map: CdlodHeightmap, sample: Vector2i, latitude: float, longitude: float) -> void:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	terrain.transform = Grounds.odd_place()
	terrain.origin_cell = sample - map.get_size() / 2
	add_child(terrain)
	check_near(terrain.geo_to_position(latitude, longitude), terrain.sample_position(sample), 0.05)
	check_near(terrain.position_to_geo(terrain.sample_position(sample)), [latitude, longitude], 1e-6)
