# timeout: 300
extends TestCase

const Files := preload("res://headless/heightmap/files.gd")

## Each page is given frames to draw, as Compatibility leaks a sky that is freed before its first one.
var menu


func _ready():
	menu = load("res://menu/menu.tscn").instantiate()
	add_child(menu)


func test_every_tab_opens_its_page_with_keys_and_statistics():
	await frames(2)
	var tabs = menu.get_node("%Tabs")
	check_equal(tabs.tab_count, DirAccess.get_directories_at("res://pages").size())
	for tab in tabs.tab_count:
		tabs.tab_clicked.emit(tab)
		await frames(2)
		check_equal(menu.page.TITLE, tabs.get_tab_title(tab))
		check(menu.page.KEYS in menu.get_node("%Help").text, menu.page.TITLE)
		check(not menu.page.get_statistics().is_empty(), menu.page.TITLE)


func test_a_dropped_heightmap_reaches_both_terrain_pages():
	await frames(2)
	menu.open_page("quadtree")
	_drop(Files.write("dropped.png", Files.png16([[0, 100, 200], [300, 400, 65535]])))
	check_equal(menu.page.terrain.heightmap.get_size(), Vector2i(3, 2))
	await frames(2)
	menu.page.terrain.heightmap.set_region(Rect2i(2, 1, 1, 1), [7.0])
	menu.open_page("walk")
	await frames(2)
	check_equal(menu.page.terrain.heightmap.get_sample(2, 1), 100.0, "each page has a copy of its own")


func test_dropped_tiles_are_joined_and_refined_to_land_on():
	await frames(2)
	var tiles = []
	for tile in 2:
		var grid = "ncols 2\nnrows 2\nxllcorner %d\nyllcorner 0\ncellsize 4\n1 2\n3 %d\n" % [8 * tile, 4 + tile]
		tiles.append(ProjectSettings.globalize_path(Files.write("tile_%d.asc" % tile, grid.to_utf8_buffer())))
	get_window().files_dropped.emit(PackedStringArray(tiles))
	await frames(2)
	var map = menu.page.world.terrain.heightmap
	check_equal([map.get_size(), map.get_sample(4, 4), map.get_sample(12, 4)], [Vector2i(13, 5), 4, 5])
	check("2 tiles, 4 x 2 samples" in menu.get_node("%Help").text)


func test_a_dropped_file_that_is_no_heightmap_changes_nothing():
	var page = menu.page
	expect_error("notes.png")
	_drop(Files.write("notes.png", "no picture".to_utf8_buffer()))
	await frames(2)
	check(menu.page == page and "notes.png could not be read" in menu.get_node("%Help").text)


func _drop(path):
	get_window().files_dropped.emit(PackedStringArray([ProjectSettings.globalize_path(path)]))
