extends TestCase

const Space := preload("space.gd")


func test_a_code_is_two_integers() -> void:
	var code := ZLocationalCode.new()
	check_equal(_pair(code), [0, 0])
	code.morton_code = -5
	code.set_depth(99)
	check_equal([code.get_morton_code(), code.get_depth()], [-5, 99])
	check_equal(_pair(bytes_to_var_with_objects(var_to_bytes_with_objects(ZLocationalCode.create(39, 3)))), [39, 3])


func test_depth_centre_and_span() -> void:
	for space in Space.both():
		var tree = ClassDB.instantiate("Z" + space.tree_name)
		var root := ZLocationalCode.new()
		check_equal([tree.find_depth(), tree.get_cell_center(root), tree.get_cell_span(0)], [0, space.all(0), 1.0])
		tree.split(tree.get_bit_upper_bound())
		tree.readjust(space.all(3), 8.0)
		check_equal([tree.find_depth(), tree.get_cell_center(root)], [27 if space.axes == 2 else 19, space.all(3)])
		check_equal(
			[tree.get_cell_span(2), tree.get_cell_span(33), tree.get_cell_span(1 << 40)], [2.0, 2.0 ** -30, 0.0]
		)


func test_the_layout_of_codes() -> void:
	var square := ZQuadTree.create(3, Vector2.ZERO, 8.0)
	check_equal(square.get_cell_center(ZLocationalCode.create(39, 3)), Vector2(-1, 3))
	check_equal(_pair(square.leaf_that_contains_point(Vector2(-2, 2))), [39, 3], "a border is the upper cell's")
	check_equal(_pair(square.cell_that_contains_point(Vector2(8, 8), 2)), [15, 2], "the upper face is inside")
	check_equal([Vector2(8.1, 0), Vector2(NAN, 0)].map(square.leaf_that_contains_point), [null, null])
	check_equal(_pair(ZOcTree.create(2, Vector3.ONE * 2, 2.0).leaf_that_contains_point(Vector3(1, 2, 3))), [53, 2])


func test_levels_parents_and_children() -> void:
	for space in Space.both():
		var tree = _create(space, 2)
		var leaves: Array[ZLocationalCode] = tree.layout_leaves()
		check_equal(leaves.map(_pair), range(space.child_count ** 2).map(func(code): return [code, 2]))
		var parent: ZLocationalCode = tree.layout_level(1)[1]
		check_equal(
			tree.get_cell_children(parent).map(_pair), leaves.slice(space.child_count, 2 * space.child_count).map(_pair)
		)
		check_equal(_pair(tree.get_cell_parent(leaves[space.child_count])), [1, 1])
		check_equal([tree.get_cell_parent(ZLocationalCode.new()), tree.get_cell_children(leaves[0])], [null, []])


func test_neighbours_and_their_names_are_those_of_the_trees_with_cells() -> void:
	for space in Space.both():
		var names := ClassDB.class_get_integer_constant_list(space.tree_name, true)
		for constant in names:
			var value := ClassDB.class_get_integer_constant(space.tree_name, constant)
			check_equal(ClassDB.class_get_integer_constant("Z" + space.tree_name, constant), value)
		var directions := PackedInt64Array(range(names.size() - 1))
		var tree = _create(space, 2)
		var twin = space.full_tree(8.0, 2)
		for leaf in twin.layout_leaves():
			var found = Array(
				tree.find_neighbors_of_equal_depth(tree.leaf_that_contains_point(leaf.center), directions)
			)
			check_equal(
				found.map(func(code): return tree.get_cell_center(code) if code else null),
				twin.find_neighbors_of_equal_depth(leaf, directions).map(
					func(cell): return cell.center if cell else null
				)
			)
		check_equal(tree.find_neighbors_of_equal_depth(ZLocationalCode.new(), [1, 6]), [null, null])
		check_equal(tree.find_neighbor_of_equal_depth(ZLocationalCode.create(0, 1), 99), null)
		check_equal(tree.find_neighbor_of_equal_depth(ZLocationalCode.create(-1, 1), names.size() - 2), null)
	var north: ZQuadTree.QUADRANT_NEIGHBOR = ZQuadTree.QUADRANT_NORTH
	check_equal(
		_pair(_create(Space.new(2), 1).find_neighbor_of_equal_depth(ZLocationalCode.create(0, 1), north)), [2, 1]
	)


func test_drawing_a_quadtree() -> void:
	var tree := ZQuadTree.create(2, Vector2.ONE, 1.0)
	var grid := []
	for axis in 2:
		for line in 3:
			grid += [Vector2(line, 0), Vector2(line, 2)] if axis == 0 else [Vector2(0, line), Vector2(2, line)]
	check_equal(tree.gen_lines(1), grid)
	var centers := tree.layout_level(1).map(tree.get_cell_center)
	check_equal(tree.gen_z_lines(1), [0, 1, 1, 2, 2, 3].map(func(code): return centers[code]))
	check_equal(tree.gen_z_lines(0), [])


func test_drawing_an_octree() -> void:
	var tree := ZOcTree.create(2, Vector3.ONE, 1.0)
	var groups := [[], [], []]
	for i in 3:
		for j in 3:
			groups[0] += [Vector3(j, i, 0), Vector3(j, i, 2)]
			groups[1] += [Vector3(0, i, j), Vector3(2, i, j)]
			groups[2] += [Vector3(i, 0, j), Vector3(i, 2, j)]
	var grid := tree.gen_arrays(1)
	check_equal([grid.size(), grid[Mesh.ARRAY_INDEX]], [Mesh.ARRAY_MAX, null])
	check_equal(grid[Mesh.ARRAY_VERTEX], groups[0] + groups[1] + groups[2])
	var curve := tree.gen_z_arrays(1)
	check_equal(curve[Mesh.ARRAY_VERTEX], tree.layout_level(1).map(tree.get_cell_center))
	check_equal(curve[Mesh.ARRAY_INDEX], [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7])
	check_equal(tree.gen_z_arrays(0)[Mesh.ARRAY_INDEX], [])


func test_bad_input_gives_one_error_and_changes_nothing() -> void:
	for space in Space.both():
		var tree = _create(space, 19)
		var is_flat: bool = space.axes == 2
		var cell := "quadrant" if is_flat else "octant"
		var cases := [
			["create", [28, space.all(0), 1.0], "total_depth is 28"],
			["create", [1, space.all(0), 0.0], "span is 0"],
			["split", [-1], "total_depth is -1"],
			["readjust", [space.all(INF), 1.0], "center is"],
			["readjust", [space.all(1), NAN], "span is NaN"],
			["layout_level", [20], "at_depth is 20"],
			["layout_leaves", [], "the answer would have more than 4194304 objects"],
			["cell_that_contains_point", [space.all(0), -1], "at_depth is -1"],
			["get_cell_center", [null], cell + " is null"],
			["get_cell_parent", [ZLocationalCode.create(0, 20)], cell + ".depth is 20"],
			["get_cell_children", [ZLocationalCode.create(-1, 1)], cell + ".morton_code is -1"],
			["find_neighbor_of_equal_depth", [ZLocationalCode.create(8, 1), 0], cell + ".morton_code is 8"],
			["find_neighbors_of_equal_depth", [null, PackedInt64Array([0])], cell + " is null"],
			["gen_lines" if is_flat else "gen_arrays", [-1], "at_depth is -1"],
			["gen_z_lines" if is_flat else "gen_z_arrays", [19], "the answer would take"],
		]
		for case in cases:
			expect_error("Z%s.%s: %s" % [space.tree_name, case[0], case[2]])
			check(not tree.callv(case[0], case[1]), case[0])
		expect_error("get_cell_span: depth is -1")
		check(is_nan(tree.get_cell_span(-1)))
		check_equal([tree.find_depth(), tree.get_cell_span(0)], [19, 8.0])


func _create(space: Space, depth: int) -> RefCounted:
	if space.axes == 2:
		return ZQuadTree.create(depth, Vector2.ZERO, 8.0)
	return ZOcTree.create(depth, Vector3.ZERO, 8.0)


func _pair(code: ZLocationalCode) -> Array:
	return [code.morton_code, code.depth]
