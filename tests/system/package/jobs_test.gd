extends TestCase


func test_a_quadtree_subdivides():
	var tree = QuadTree.new()
	tree.root = QuadTreeQuadrant.new()
	tree.maximum_depth = 3
	tree.split_on_cell(func(cell): return cell.contains_point(Vector2(0.9, 0.9)))
	check_equal(tree.cell_count(), 13)


func test_a_ray_meets_balls_in_order():
	var index = SpatialIndex3D.new()
	for x in [30, 10, 20]:
		index.add_ball(Vector3(x, 0, 0), 1.0)
	var distances = []
	for hit in index.iter_ray(Vector3.ZERO, Vector3.RIGHT):
		distances.append(hit.distance)
	check_near(distances, [9, 19, 29], 1e-5)


func test_a_terrain_has_heights_and_a_collider():
	var terrain = CdlodTerrain.new()
	terrain.heightmap = CdlodHeightmap.from_heights(Vector2i(2, 2), [0, 2, 0, 2])
	add_child(terrain)
	check_near(terrain.get_height(Vector3.ZERO), 1.0, 1e-5)
	await physics_frames(2)
	var ray = PhysicsRayQueryParameters3D.create(Vector3(0.1, 9, 0.2), Vector3(0.1, -9, 0.2))
	check_equal(terrain.get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), terrain)
