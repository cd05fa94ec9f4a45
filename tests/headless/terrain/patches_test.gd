extends TestCase
## `select` and `build_meshes`, as scripts see them.


func test_squares_cover_odd_maps_exactly_with_their_corners_in_place() -> void:
	for size: Vector2i in [Vector2i(2, 2), Vector2i(100, 37), Vector2i(3001, 501), Vector2i(16385, 3)]:
		var heights := PackedFloat32Array()
		heights.resize(size.x * size.y)
		var corners := [0, size.x - 1, heights.size() - size.x, heights.size() - 1]
		for corner in 4:
			heights[corners[corner]] = corner + 1.0
		var terrain := _terrain(CdlodHeightmap.from_heights(size, heights))
		terrain.heightmap.cell_size = Vector2(2.0, 0.5)
		var half := Vector2(size - Vector2i.ONE) * terrain.heightmap.cell_size / 2.0

		var area := 0.0
		var covered := Rect2()
		for patch in terrain.select(Vector3.UP * 5.0):
			area += patch.rect.get_area()
			covered = covered.merge(patch.rect)
		check_equal([covered, area], [Rect2(-half, 2.0 * half), 4.0 * half.x * half.y], str(size))

		var vertices := PackedVector3Array()
		for mesh in terrain.build_meshes(Vector3.UP * 5.0):
			vertices.append_array(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX])
		for corner in 4:
			var expected := Vector3(half.x * (corner % 2 * 2 - 1), corner + 1.0, half.y * (int(corner > 1) * 2 - 1))
			check(expected in vertices, "%s on a map of %s" % [expected, size])


func test_a_patch_tells_its_level_and_morph() -> void:
	var terrain := _terrain(_flat(1025))
	var levels := {}
	for patch in terrain.select(Vector3(0.0, 30.0, 0.0)):
		levels[patch.level] = patch.morph_range
		check_equal(patch.rect.size, Vector2.ONE * (16 << patch.level))
		var distance := Vector2(patch.rect.get_center().length(), 30.0).length()
		check_near(
			patch.morph, clampf(inverse_lerp(patch.morph_range.x, patch.morph_range.y, distance), 0.0, 1.0), 1e-4
		)
	check_near([levels[0], levels[1], levels[2]], [Vector2(67.2, 96), Vector2(163.2, 192), Vector2(326.4, 384)], 1e-3)


func test_the_camera_position_is_global_and_the_answer_local() -> void:
	var terrain := _terrain(CdlodHeightmap.from_noise(Vector2i(400, 300)))
	var eye := Vector3(100.5, terrain.get_height(Vector3(100.5, 0.0, -60.5)) + 20.0, -60.5)
	var rects := terrain.select(eye).map(func(patch: CdlodPatch) -> Rect2: return patch.rect)
	terrain.transform = Transform3D(Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * 3.0), Vector3(500.0, -70.0, 9.0))
	check_equal(terrain.select(terrain.to_global(eye)).map(func(patch: CdlodPatch) -> Rect2: return patch.rect), rects)


func test_a_closer_camera_gives_more_squares() -> void:
	var terrain := _terrain(CdlodHeightmap.from_noise(Vector2i(513, 513)))
	var ground := terrain.get_height(Vector3.ZERO)
	var counts := [5000.0, 700.0, 250.0, 2.0].map(
		func(up: float) -> int: return terrain.select(Vector3.UP * (ground + up)).size()
	)
	check(counts[0] == 1 and counts[0] < counts[1] and counts[1] < counts[2] and counts[2] < counts[3], str(counts))


func test_full_detail_meshes_lie_on_the_ground_in_select_order() -> void:
	var terrain := _terrain(CdlodHeightmap.from_noise(Vector2i(60, 45)))
	terrain.height_scale = 2.0
	var eye := Vector3.UP * terrain.get_height(Vector3.ZERO)
	var patches := terrain.select(eye)
	var meshes := terrain.build_meshes(eye)
	check_equal(meshes.size(), patches.size())
	for index in meshes.size():
		var box := meshes[index].get_aabb()
		check_near(Rect2(box.position.x, box.position.z, box.size.x, box.size.z), patches[index].rect, 1e-3)
		var arrays := meshes[index].surface_get_arrays(0)
		var vertex: Vector3 = arrays[Mesh.ARRAY_VERTEX][7]
		check_near(vertex.y, terrain.get_height(vertex), 1e-3)
		check_near(arrays[Mesh.ARRAY_TEX_UV][7], Vector2(vertex.x / 59.0 + 0.5, vertex.z / 44.0 + 0.5), 1e-5)
		check(arrays[Mesh.ARRAY_NORMAL][7].y > 0.0)


func test_a_patch_that_is_all_hole_has_a_mesh_with_no_surface() -> void:
	var heights := PackedFloat32Array([NAN, 0.0, NAN, NAN])
	var meshes := _terrain(CdlodHeightmap.from_heights(Vector2i(2, 2), heights)).build_meshes(Vector3.ZERO)
	check_equal([meshes.size(), meshes[0].get_surface_count()], [1, 0])


func test_no_map_gives_nothing_and_a_bad_position_an_error() -> void:
	check_equal([_terrain(null).select(Vector3.ZERO), _terrain(null).build_meshes(Vector3.ZERO)], [[], []])
	expect_error("CdlodTerrain.select: camera_position is")
	check_equal(_terrain(_flat(9)).select(Vector3(NAN, 0.0, 0.0)), [])
	expect_error("CdlodTerrain.build_meshes: camera_position is")
	check_equal(_terrain(_flat(9)).build_meshes(Vector3.INF), [])


func test_a_headless_server_holds_no_texture_yet_knows_its_patches() -> void:
	var map := _flat(1025)
	var camera := Camera3D.new()
	camera.position.y = 2.0
	add_child(camera)
	var terrain := _terrain(map)
	await frames(2)
	var stats := terrain.get_stats()
	check_equal([stats.texture_bytes, stats.uploaded_bytes], [0, 0])
	check_equal(
		[stats.selected_patches, stats.triangles], [terrain.select(camera.position).size(), stats.patches * 512]
	)
	check(stats.patches > 0 and stats.patches < stats.selected_patches / 2)
	# No `await` may come between the counts, as it makes objects of its own.
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	terrain.free()
	check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects - 1, "no texture, mesh or material existed")


func _flat(side: int) -> CdlodHeightmap:
	var heights := PackedFloat32Array()
	heights.resize(side * side)
	return CdlodHeightmap.from_heights(Vector2i(side, side), heights)


func _terrain(map: CdlodHeightmap) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.heightmap = map
	add_child(terrain)
	return terrain
