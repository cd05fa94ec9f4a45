extends TestCase
# renderers: gl_compatibility
## A newcomer's first three scripts. They run through the stand-in for Redot.


func test_a_quadtree_finds_a_colour_on_the_screen_and_is_drawn():
	var viewport = _add_viewport()
	var spot = ColorRect.new()
	spot.color = Color.RED
	spot.position = Vector2(9, 9)
	spot.size = Vector2(2, 2)
	viewport.add_child(spot)
	var screen = await capture(viewport)

	var tree = QuadTree.new()
	tree.root = QuadTreeQuadrant.new()
	tree.root.center = Vector2(32, 32)
	tree.root.span = 32
	tree.maximum_depth = 3
	tree.split_on_cell(func(cell): return not screen.get_region(tree.cell_box(cell)).is_invisible())
	check_equal([tree.cell_count(), tree.find_depth()], [13, 3])

	var lines = Node2D.new()
	lines.draw.connect(func(): lines.draw_multiline(tree.gen_lines(), Color.BLUE, 2.0))
	viewport.add_child(lines)
	screen = await capture(viewport)
	check_equal(
		[screen.get_pixel(16, 4), screen.get_pixel(48, 4).a], [Color.BLUE, 0], "only the spot's corner is split"
	)


func test_a_shot_goes_through_balls_until_it_is_spent():
	var index = SpatialIndex3D.new()
	for x in [40, 30, 10, 20]:
		index.set_data(index.add_ball(Vector3(x, 0, 0), 1.0), x)
	var energy = 5.0
	var struck = []
	for hit in index.iter_ray(Vector3.ZERO, Vector3.RIGHT):
		struck.append(hit.data)
		energy -= hit.exit_distance - hit.distance
		if energy <= 0.0:
			break
	check_equal(struck, [10, 20, 30])


func test_an_imported_geotiff_is_a_terrain():
	var viewport = _add_viewport()
	var terrain = CdlodTerrain.new()
	terrain.heightmap = load("res://hills.tif")
	viewport.add_child(terrain)
	var middle = 400.0 + 200.0 * sin(32.0 / 7.0) * cos(32.0 / 9.0)
	check_near(terrain.get_height(Vector3.ZERO), middle, 1e-3)
	check_equal(terrain.heightmap.cell_size, Vector2(30, 20))

	var camera = Camera3D.new()
	viewport.add_child(camera)
	camera.position.y = middle + 50.0
	camera.rotation_degrees.x = -90
	check_equal((await capture(viewport)).detect_alpha(), Image.ALPHA_NONE, "the ground fills the view")


func _add_viewport():
	var viewport = SubViewport.new()
	viewport.size = Vector2i(64, 64)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	return viewport
