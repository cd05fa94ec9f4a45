extends TestCase
## The engine's own navigation bakes, over a terrain with `navigation_enabled`.

const Grounds := preload("grounds.gd")
const Worlds := preload("../world/worlds.gd")

var _region := NavigationRegion3D.new()
var _mesh := NavigationMesh.new()


func _ready() -> void:
	_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_region.navigation_mesh = _mesh
	add_child(_region)


func test_a_stock_region_bakes_a_path_round_a_hole() -> void:
	_region.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(-400, 30, 90))
	var terrain := _add_terrain(Grounds.flat(33, 2.0), Grounds.odd_place())
	terrain.heightmap.set_region(Rect2i(14, 8, 5, 17), Grounds.filled(85, NAN))
	_region.bake_navigation_mesh()
	await _region.bake_finished

	var ends := [terrain.to_global(Vector3(-12, 2, 0)), terrain.to_global(Vector3(12, 2, 0))]
	var path := PackedVector3Array()
	while path.is_empty():
		await physics_frames(3)
		if NavigationServer3D.map_get_iteration_id(_region.get_navigation_map()) > 0:
			path = NavigationServer3D.map_get_path(_region.get_navigation_map(), ends[0], ends[1], true)
	check_near([path[0], path[-1]], ends, 0.6)
	for leg in path.size() - 1:
		for step in 20:
			check_near(terrain.get_height(path[leg].lerp(path[leg + 1], step / 20.0)), ends[0].y, 1e-4)


func test_every_kind_of_map_gives_the_faces_in_the_baking_box() -> void:
	_region.position = Vector3(5000, -300, 70)
	_mesh.filter_baking_aabb = AABB(Vector3(-4.2, -2000, -3.3), Vector3(9, 4000, 7))
	_mesh.filter_baking_aabb_offset = Vector3(20, 0, -10)
	var area := AABB(Vector3(5015.8, -2300, 56.7), _mesh.filter_baking_aabb.size)
	var kinds := Worlds.saveable_kinds().merged({generated = Worlds.generated(Vector2i(900, 900))})
	for kind: String in kinds:
		var terrain := _add_terrain(kinds[kind])
		terrain.origin_cell = Vector2i(9, -4)
		terrain.sculpt(area.get_center(), 3.0, -2.0)
		var faces := terrain.get_faces(area)
		check(faces.size() >= 9 * 7 * 6, kind)
		check_near(_parsed_points(), _region.global_transform.inverse() * faces, 1e-3, kind)
		terrain.free()


func test_the_baking_box_turns_with_its_region() -> void:
	var terrain := _add_terrain(Grounds.flat(129))
	_region.rotation.y = PI / 2.0
	terrain.global_transform = Transform3D.IDENTITY
	_mesh.filter_baking_aabb = AABB(Vector3(20, -5, -4), Vector3(30, 10, 8))
	_region.bake_navigation_mesh(false)
	var baked := AABB(_mesh.vertices[0], Vector3.ZERO)
	for vertex in _mesh.vertices:
		baked = baked.expand(vertex)
	check_near([baked.get_center(), baked.size], [Vector3(35, 0, 0), Vector3(29, 0, 7)], 1.0)


func test_the_geometry_of_other_nodes_is_kept() -> void:
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = SphereShape3D.new()
	_region.add_child(body)
	var obstacle := NavigationObstacle3D.new()
	obstacle.radius = 2.0
	obstacle.affect_navigation_mesh = true
	_region.add_child(obstacle)
	var before := _parsed()
	check(before.has_data() and before.get_projected_obstructions().size() == 1)

	_add_terrain(Grounds.flat(3))
	var after := _parsed()
	check_equal(after.get_vertices().slice(0, -8 * 9), before.get_vertices())
	check_equal(after.get_indices().slice(0, -8 * 3), before.get_indices())
	check_equal(after.get_projected_obstructions(), before.get_projected_obstructions())


func test_the_ground_counts_only_when_it_is_enabled_and_in_the_mask() -> void:
	var terrain := Grounds.add_terrain(_region, Grounds.flat(3))
	check(not _parsed().has_data(), "it is off at first")
	terrain.navigation_enabled = true
	terrain.collision_layer = 4
	check_equal(_parsed_points().size(), 24)
	_mesh.geometry_collision_mask = 3
	check(not _parsed().has_data())
	_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES
	check_equal(_parsed_points().size(), 24)

	terrain.reparent(self)
	check(not _parsed().has_data(), "it is not under the region")
	terrain.add_to_group(_mesh.geometry_source_group_name)
	_mesh.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_EXPLICIT
	check_equal(_parsed_points().size(), 24)
	terrain.heightmap = null
	check(not _parsed().has_data())


func test_a_bake_past_the_limit_gives_one_error() -> void:
	_add_terrain(CdlodHeightmap.from_endless_noise())
	expect_error(
		"the bake covers 16777216 x 16777216 cells, and takes at most 4194304; set the NavigationMesh's filter"
	)
	check(not _parsed().has_data())
	_mesh.filter_baking_aabb = AABB(Vector3.ZERO, Vector3.INF)
	expect_error("it must be finite")
	check(not _parsed().has_data())


func _add_terrain(map: CdlodHeightmap, place := Transform3D.IDENTITY) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.collision_enabled = false
	terrain.navigation_enabled = true
	terrain.heightmap = map
	terrain.transform = place
	_region.add_child(terrain)
	return terrain


func _parsed() -> NavigationMeshSourceGeometryData3D:
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(_mesh, geometry, _region)
	return geometry


## In the region's space.
func _parsed_points() -> PackedVector3Array:
	var numbers := _parsed().get_vertices()
	var points := PackedVector3Array()
	for at in range(0, numbers.size(), 3):
		points.append(Vector3(numbers[at], numbers[at + 1], numbers[at + 2]))
	return points
