# renderers: gl_compatibility
# timeout: 300
extends TestCase


func test_the_sign_shows_while_loading_and_a_new_origin_moves_no_pixel():
	var viewport = SubViewport.new()
	viewport.size = Vector2i(240, 135)
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	var page = load("res://pages/endless/endless.tscn").instantiate()
	viewport.add_child(page)
	var world = page.world
	world.terrain.detail_range = 72.0
	page.flora.set_wind(0.0)
	for scatter in world.terrain.get_children():
		scatter.distances = Array(scatter.distances).map(func(distance): return minf(distance / 4.0, 200.0))
	world.sun.shadow_enabled = false
	world.traveller.cruising_height = 30.0
	push_key(viewport, KEY_J)
	world.traveller.arrive(Vector3(613.3, 0, -377.6))
	world.traveller.mode = world.Traveller.Mode.FLYING
	await frames(2)
	check(world.get_node("LoadingSign").visible)
	await until_loaded(world.terrain)
	for scatter in world.terrain.get_children():
		await until_loaded(scatter)
	check(page.flora.trees[0].get_stats().instances > 0)
	# New pages ease in.
	await get_tree().create_timer(1.0).timeout
	var before = await capture(viewport)
	check(not world.get_node("LoadingSign").visible)

	await frames()
	world.recentre()
	var after = await capture(viewport)
	keep_picture(after, "endless")
	check_equal(world.terrain.origin_cell, Vector2i(1000613, -377))
	check(not world.terrain.is_loading())
	check_near(before.compute_image_metrics(after, false).root_mean_squared, 0.0, 1.0)
