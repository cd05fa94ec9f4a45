extends TestCase
## Runs inside the exported game.

const HILLS := "res://hills.tif"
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
