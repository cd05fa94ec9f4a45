extends TestCase
## Runs inside the exported game.

const HILLS := "res://hills.tif"
const WORLD := "res://world.qland"
const WHOLE := Rect2i(0, 0, 65, 65)

var _heights := FileAccess.get_file_as_bytes("res://heights.bin").to_float32_array()


func test_this_is_a_release_build_without_the_source_files() -> void:
	check(OS.has_feature("template_release"))
	check(not FileAccess.file_exists(HILLS))
	check_equal(_heights.size(), WHOLE.get_area())


func test_every_way_to_the_map_gives_the_same_heights() -> void:
	for map: CdlodHeightmap in [load(HILLS), CdlodHeightmap.load_file(HILLS), load("res://saved.tres")]:
		check_equal(map.get_region(WHOLE), _heights)
		check_equal(map.cell_size, Vector2(30, 20))


func test_a_scene_brings_its_map() -> void:
	var terrain: CdlodTerrain = load("res://level.tscn").instantiate()
	add_child(terrain)
	check_equal(terrain.get_height(Vector3.ZERO), _heights[32 * 65 + 32])


func test_each_load_is_a_map_of_its_own() -> void:
	var cached: CdlodHeightmap = load(HILLS)
	cached.set_region(Rect2i(0, 0, 1, 1), [-1.0])
	check_equal(CdlodHeightmap.load_file(HILLS).get_sample(0, 0), _heights[0])


func test_a_paged_file_is_read_from_the_pack_as_it_is_needed() -> void:
	var expected: CdlodHeightmap = CdlodHeightmap.load_file(HILLS).refined(8)
	var all := Rect2i(Vector2i.ZERO, expected.get_size())
	for map: CdlodHeightmap in [load_on_a_thread(WORLD), load(WORLD), CdlodHeightmap.load_file(WORLD)]:
		check(map.get_region(all) == expected.get_region(all))
		check_equal(map.cell_size, expected.cell_size)


func test_threads_read_a_paged_file_side_by_side() -> void:
	var map := CdlodHeightmap.load_file(WORLD)
	var expected: CdlodHeightmap = CdlodHeightmap.load_file(HILLS).refined(8)
	var quarters := [Vector2i(0, 0), Vector2i(256, 0), Vector2i(0, 256), Vector2i(256, 256)]
	var threads := {}
	for corner: Vector2i in quarters:
		threads[corner] = Thread.new()
		threads[corner].start(map.get_region.bind(Rect2i(corner, Vector2i(257, 257))))
	for corner: Vector2i in quarters:
		check(threads[corner].wait_to_finish() == expected.get_region(Rect2i(corner, Vector2i(257, 257))))


func test_a_scene_refines_a_paged_file() -> void:
	var terrain: CdlodTerrain = load("res://refined.tscn").instantiate()
	add_child(terrain)
	var expected: CdlodHeightmap = CdlodHeightmap.load_file(HILLS).refined(8).refined(4, 2.0, 5)
	for sample in [Vector2i(3, 5), Vector2i(1027, 1021), Vector2i(2047, 2045)]:
		check_equal(terrain.sample_position(sample).y, expected.get_sample(sample.x, sample.y))


func test_a_picture_has_the_options_that_it_was_imported_with() -> void:
	var map := CdlodHeightmap.load_file_with("res://chosen.png", {height_range = Vector2(200, 600)})
	check_near(map.get_region(WHOLE), _heights, 0.004)
	expect_warning("imported with other options")
	map = CdlodHeightmap.load_file_with("res://chosen.png", {height_range = Vector2(0, 1)})
	check_near(map.get_region(WHOLE), _heights, 0.004)


func test_a_file_that_was_not_imported_as_a_heightmap_says_how_to() -> void:
	expect_error("Import As")
	check_equal(CdlodHeightmap.load_file("res://texture.png"), null)
	expect_error("Import dock")
	check_equal(CdlodHeightmap.load_file("res://absent.tif"), null)
