extends TestCase

const Space := preload("space.gd")


func test_points_on_borders_that_round_badly() -> void:
	var tree := Space.new(2).full_tree(100.1, 3)
	check(tree.leaf_that_contains_point(Vector2(100.1, 0)).contains_point(Vector2(100.1, 0)))
	tree = Space.new(2).full_tree(1.0, 1)
	tree.root.center = Vector2(0.1, 0)
	check_equal(tree.leaf_that_contains_point(Vector2(0.1, 0)), tree.root.children[0])


func test_levels_of_a_shallow_tree() -> void:
	var tree := Space.new(2).new_tree()
	check_equal(tree.cell_that_contains_point(Vector2(5, 5), 3), tree.root)
	tree.split_cell(tree.root)
	check_equal([tree.layout_level(0), tree.layout_level(1)], [[tree.root], tree.root.children])
	check_equal([tree.layout_level(2), tree.layout_level(256), tree.layout_level(1 << 62)], [[], [], []])


func test_points_against_brute_force() -> void:
	_on_random_trees(
		func(space, tree, cells, random):
			var point = space.random_point(random)
			var depth: int = random.randi_range(0, 5)
			# Of the cells at one depth that hold a point, the first in pre-order is the lowest.
			var holders: Array = cells.filter(func(cell): return cell.contains_point(point))
			var leaf = (holders.filter(func(cell): return cell.is_leaf()) + [null]).front()
			var ancestor = leaf
			while ancestor and tree.cell_depth(ancestor) > depth:
				ancestor = ancestor.get_parent()
			check_equal(tree.leaf_that_contains_point(point), leaf)
			check_equal(tree.cell_that_contains_point(point, depth), ancestor)
			check_equal(tree.leaf_index_at(point), tree.layout_leaves().find(leaf))
	)


func test_balls_and_boxes_against_brute_force() -> void:
	_on_random_trees(
		func(space, tree, cells, random):
			var center = space.random_point(random)
			var reach: float = random.randi_range(0, 16) * 4.0
			var depth: int = random.randi_range(0, 4)
			var leaves: Array = cells.filter(func(cell): return cell.is_leaf())
			var level: Array = cells.filter(func(cell): return cell.span == 64 >> depth)
			var gap := func(cell): return ((cell.center - center).abs() - space.all(cell.span)).max(space.all(0))
			var is_near := func(cell): return cell.center.distance_to(center) <= reach
			var is_inside := func(cell): return _largest((cell.center - center).abs()) + cell.span <= reach

			check_equal([tree.layout_leaves(), tree.layout_level(depth)], [leaves, level])
			check_equal(tree.leaves_in_radius(center, reach), leaves.filter(is_near))
			check_equal(tree.cells_in_radius(center, reach, depth), level.filter(is_near))
			check_equal(tree.leaves_in_bounding_box(center, reach), leaves.filter(is_inside))
			check_equal(tree.cells_in_bounding_box(center, reach, depth), level.filter(is_inside))
			var in_ball := leaves.filter(func(cell): return gap.call(cell).length() <= reach)
			check_equal(tree.leaves_overlapping_ball(center, reach), in_ball)
			var in_box := leaves.filter(func(cell): return _largest(gap.call(cell)) <= reach)
			for half in [space.all(reach), space.all(-reach)]:
				check_equal(tree.leaves_overlapping_box(space.box(center - half, half * 2.0)), in_box)
	)


func test_an_infinite_reach_finds_every_leaf() -> void:
	var tree := Space.new(2).full_tree(1.0, 2)
	for query in [tree.leaves_in_radius, tree.leaves_in_bounding_box, tree.leaves_overlapping_ball]:
		check_equal(query.call(Vector2(1e30, 0), INF).size(), 16)


func test_rays_give_leaves_from_near_to_far() -> void:
	for space in Space.both():
		var tree = space.full_tree(4.0, 2)
		var along := func(origin, direction):
			return tree.cells_that_intersect_ray(origin, direction).map(func(leaf): return leaf.center.x)
		check_equal(along.call(space.vector(9, 1, 1), space.vector(-0.001, 0)), [3, 1, -1, -3])
		check_equal(along.call(space.vector(-1, 1, 1), space.vector(50, -0.0)), [-1, 1, 3], "from inside")
		check_equal(along.call(space.vector(9, 0, 1), space.vector(-1, 0)), [3, 3, 1, 1, -1, -1, -3, -3], "on a border")
		check_equal(along.call(space.vector(9, 1, 1), space.vector(1, 0)), [])


func test_packed_leaves_match_the_objects_and_make_none() -> void:
	for space in Space.both():
		var tree = space.new_tree()
		tree.split_on_points(space.packed([space.all(1), space.all(9), space.all(-30)]))
		var before := Performance.get_monitor(Performance.OBJECT_COUNT)
		var packed := [tree.leaf_centers(), tree.leaf_spans(), tree.leaf_index_at(space.all(9)), tree.leaf_adjacency()]
		check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), before)
		check_equal(packed[0], tree.layout_leaves().map(func(leaf): return leaf.center))
		check_equal(packed[1], tree.layout_leaves().map(func(leaf): return leaf.span))


func test_gen_lines_outlines_every_cell() -> void:
	var tree := Space.new(2).uneven_tree(Space.seeded(3))
	var expected := []
	for cell in Space.cells_under(tree.root):
		var ring := [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, 1), Vector2(1, -1)]
		for corner in [0, 1, 1, 2, 2, 3, 3, 0]:
			expected.append(cell.center + ring[corner] * cell.span)
	check_equal(tree.gen_lines(), expected)


func test_gen_arrays_has_the_twelve_edges_of_every_cell() -> void:
	var tree := Space.new(3).full_tree(2.0, 1)
	var arrays: Array = tree.gen_arrays()
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	check_equal([arrays.size(), vertices.size(), indices.size()], [Mesh.ARRAY_MAX, 9 * 8, 9 * 24])
	var below := [Vector3(0, 0, 0), Vector3(0, 0, 2), Vector3(2, 0, 2), Vector3(2, 0, 0)]
	check_equal(vertices.slice(-8), below + below.map(func(corner): return corner + Vector3(0, 2, 0)))

	var edges := {}
	for end in range(0, indices.size(), 2):
		edges[Vector2i(mini(indices[end], indices[end + 1]), maxi(indices[end], indices[end + 1]))] = true
		check_equal(vertices[indices[end]].distance_to(vertices[indices[end + 1]]), 4.0 if end < 24 else 2.0)
	check_equal(edges.size(), 9 * 12)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	check_equal(mesh.get_aabb(), tree.cell_box(tree.root))


func _on_random_trees(check_once: Callable) -> void:
	for space in Space.both():
		for number in 4:
			var random := Space.seeded(number)
			var tree = space.uneven_tree(random)
			var cells := Space.cells_under(tree.root)
			for _round in 12:
				check_once.call(space, tree, cells, random)


func _largest(vector: Variant) -> float:
	return vector[vector.max_axis_index()]
