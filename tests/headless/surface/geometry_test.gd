extends TestCase

const Grounds := preload("grounds.gd")
const EVERYWHERE := AABB(-Vector3.ONE * 1e6, Vector3.ONE * 2e6)


func test_the_brush_works_in_global_units_on_every_terrain_of_the_map() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(65), Grounds.odd_place())
	terrain.height_scale = 4.0
	var twin := Grounds.add_terrain(self, terrain.heightmap)
	var centre := terrain.position
	terrain.sculpt(centre, 10.0, -3.2)
	check_near(terrain.get_height(centre), centre.y - 3.2, 1e-5)
	check_near(twin.get_height(Vector3.ZERO), -1.0, 1e-5)
	for turn in 12:
		var outwards := Vector3.RIGHT.rotated(Vector3.UP, turn)
		check_near(terrain.get_height(centre + outwards * 5.0), centre.y - 1.8, 0.05)
		check_near(terrain.get_height(centre + outwards * 12.0), centre.y, 1e-6)


func test_the_brush_emits_changed() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var heard := []
	terrain.heightmap.changed.connect(func(): heard.append(terrain.get_height(Vector3.ZERO)))
	terrain.sculpt(Vector3.ZERO, 3.0, 1.0)
	terrain.sculpt(Vector3(100, 0, 0), 3.0, 1.0)
	check_equal(heard, [1])
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(terrain.sculpt.bind(Vector3.ZERO, 3.0, 1.0)))
	check_equal(heard, [1], "a worker's edit waits for the main thread")
	await frames(2)
	check_equal(heard, [1, 2])


func test_a_brush_under_one_cell_gives_one_warning() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9), Transform3D.IDENTITY.scaled(Vector3.ONE * 3.0))
	terrain.heightmap.cell_size = Vector2(10, 10)
	terrain.sculpt(Vector3(15, 0, 15), 30.0, 1.0)
	expect_warning("heightmap.refined")
	for _stroke in 3:
		terrain.sculpt(Vector3(15, 0, 15), 12.0, 1.0)


func test_a_bad_brush_changes_nothing() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	for call in [
		["position is", Vector3.INF, 1.0, 1.0],
		["radius is 0", Vector3.ZERO, 0.0, 1.0],
		["radius is NaN", Vector3.ZERO, NAN, 1.0],
		["amount is inf", Vector3.ZERO, 1.0, INF],
		["amount is 1e35", Vector3.ZERO, 3.0, 1e35],
	]:
		expect_error("CdlodTerrain.sculpt: " + call[0])
		terrain.callv("sculpt", call.slice(1))
	terrain.sculpt(Vector3(1e20, 0, 0), 5.0, 1.0)
	check_equal(terrain.heightmap.get_height_range(), Vector2.ZERO)
	terrain.heightmap = null
	expect_error("CdlodTerrain.sculpt: heightmap is null")
	terrain.sculpt(Vector3.ZERO, 1.0, 1.0)


func test_faces_are_global_and_face_up() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.hills(Vector2i(20, 12), Vector2(2, 3)), Grounds.odd_place())
	var faces := terrain.get_faces(EVERYWHERE)
	check_equal(faces.size(), 19 * 11 * 6)
	for first in range(0, faces.size(), 3):
		var middle := (faces[first] + faces[first + 1] + faces[first + 2]) / 3.0
		check_near(middle.y, terrain.get_height(middle), 1e-4)
		check_near(Plane(faces[first], faces[first + 1], faces[first + 2]).normal, terrain.get_normal(middle), 1e-4)
	check_equal(terrain.get_faces(AABB(EVERYWHERE.end, -EVERYWHERE.size)), faces)
	check_equal(terrain.get_faces(AABB(terrain.position + Vector3.UP * 50, Vector3.ONE)), [])
	expect_error("CdlodTerrain.get_faces: area is")
	check_equal(terrain.get_faces(AABB(Vector3.ZERO, Vector3.INF)), [])


func test_a_baked_mesh_is_local_and_coarsens_by_level() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.hills(Vector2i(34, 17), Vector2(2, 3)), Grounds.odd_place())
	terrain.height_scale = 2.0
	var arrays := terrain.bake_mesh(0).surface_get_arrays(0)
	var corners := Array(arrays[Mesh.ARRAY_INDEX]).map(func(i): return terrain.to_global(arrays[Mesh.ARRAY_VERTEX][i]))
	check_near(corners, terrain.get_faces(EVERYWHERE), 1e-4)
	check_equal([arrays[Mesh.ARRAY_NORMAL].size(), arrays[Mesh.ARRAY_TEX_UV][-1]], [34 * 17, Vector2.ONE])
	for level_and_quads in [[1, 17 * 8], [4, 3], [1 << 40, 1]]:
		var mesh := terrain.bake_mesh(level_and_quads[0])
		check_equal(mesh.surface_get_array_index_len(0), level_and_quads[1] * 6)
		check_equal(mesh.get_aabb().size * Vector3(1, 0, 1), Vector3(66, 0, 48))
	expect_error("CdlodTerrain.bake_mesh: level is -1")
	check_equal(terrain.bake_mesh(-1), null)
	terrain.heightmap = null
	expect_error("CdlodTerrain.bake_mesh: heightmap is null")
	check_equal(terrain.bake_mesh(0), null)


func test_a_hole_takes_its_six_triangles() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [NAN])
	terrain.sculpt(Vector3.ZERO, 3.0, 1.0)
	check(is_nan(terrain.get_height(Vector3(0.2, 0, 0.2))))
	check_equal(terrain.raycast(Vector3(0.1, 5, 0), Vector3.DOWN), null)
	check(terrain.get_height(Vector3(0.7, 0, 0.7)) > 0.0, "the other half of the cell")
	check(terrain.get_height(Vector3(-1, 0, 0)) > 0.0, "the rim")
	check_equal(terrain.get_faces(EVERYWHERE).size(), (128 - 6) * 3)
	check_equal(terrain.bake_mesh(0).surface_get_array_index_len(0), (128 - 6) * 3)


func test_an_agent_walks_round_a_hole() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9), Transform3D(Basis(Vector3.UP, 0.3), Vector3(5, 2, 0)))
	terrain.heightmap.cell_size = Vector2(4, 4)
	terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [NAN])
	var source := NavigationMeshSourceGeometryData3D.new()
	source.add_faces(terrain.get_faces(EVERYWHERE), Transform3D.IDENTITY)
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)

	var ends := [terrain.to_global(Vector3(-12, 0, 0)), terrain.to_global(Vector3(12, 0, 0))]
	var path := PackedVector3Array()
	while path.is_empty():
		await physics_frames(3)
		path = NavigationServer3D.map_get_path(region.get_navigation_map(), ends[0], ends[1], true)
	check_near([path[0], path[-1]], ends, 0.6)
	for leg in path.size() - 1:
		for step in 20:
			check_near(terrain.get_height(path[leg].lerp(path[leg + 1], step / 20.0)), 2.0, 1e-5)
