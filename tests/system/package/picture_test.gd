extends TestCase
# renderers: forward_plus, mobile, gl_compatibility


func test_a_terrain_is_drawn():
	var viewport = SubViewport.new()
	viewport.size = Vector2i(64, 64)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	var terrain = CdlodTerrain.new()
	viewport.add_child(terrain)
	var camera = Camera3D.new()
	viewport.add_child(camera)
	camera.rotation_degrees.x = -90
	check((await capture(viewport)).is_invisible(), "nothing is drawn without a map")

	terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(129, 129))
	camera.position.y = terrain.get_height(Vector3.ZERO) + 10
	check_equal((await capture(viewport)).detect_alpha(), Image.ALPHA_NONE, "the ground fills the view")
