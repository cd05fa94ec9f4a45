extends TestCase
## Runs with 2 GB, which any of these answers would overflow.


func test_answers_past_their_limits_are_refused() -> void:
	var heights := PackedFloat32Array()
	heights.resize(8193 * 8193)
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = CdlodHeightmap.from_heights(Vector2i(8193, 8193), heights)
	heights.clear()
	add_child(terrain)

	terrain.patch_size = 256
	terrain.morph_ratio = 0.95
	expect_error("CdlodTerrain.build_meshes: the settings give 1024 meshes of 67108864 quads")
	check_equal(terrain.build_meshes(Vector3.ZERO), [])
	terrain.patch_size = 2
	terrain.detail_range = 1e9
	expect_error("CdlodTerrain.build_meshes: the settings give")
	check_equal(terrain.build_meshes(Vector3.ZERO), [])
	check(terrain.get_stats().selected_patches < 1_000_000, "detail_range is lowered")
	expect_error("CdlodTerrain.bake_mesh: level is 0")
	check_equal(terrain.bake_mesh(0), null)
	expect_error("CdlodTerrain.get_faces: area is")
	check_equal(terrain.get_faces(AABB(-Vector3.ONE * 1e5, Vector3.ONE * 2e5)), [])


func test_maps_and_regions_past_their_limits_are_refused() -> void:
	expect_error("CdlodHeightmap.from_noise: size is")
	check_equal(CdlodHeightmap.from_noise(Vector2i(23171, 23171)), null)
	expect_error("CdlodHeightmap.get_region: rect is")
	check_equal(CdlodHeightmap.new().get_region(Rect2i(0, 0, 100_000, 100_000)), [])
