extends TestCase

const Space := preload("space.gd")


func test_every_method_needs_a_root() -> void:
	for space in Space.both():
		var tree = ClassDB.instantiate(space.tree_name)
		for method in ClassDB.class_get_method_list(space.tree_name, true):
			if ["_", "get_root", "set_root", "get_max", "set_max", "json_", "from_"].any(
				func(start): return method.name.begins_with(start)
			):
				continue
			expect_error("%s.%s: root is null; assign a" % [space.tree_name, method.name])
			var result = tree.callv(
				method.name, method.args.map(func(argument): return type_convert(null, argument.type))
			)
			check(_is_failure(result), method.name)
		expect_error("json_serialize: root is null")
		check_equal(space.serialize(tree), [])
		expect_error("tree is null")
		check_equal(space.serialize(null), [])


func test_a_callback_that_splits_without_end_is_stopped() -> void:
	var trees := []
	expect_error("leads back to itself")
	_split_another(trees)
	check_equal(trees.size(), 129)


func _split_another(trees: Array) -> bool:
	trees.append(QuadTree.new())
	trees.back().root = QuadTreeQuadrant.new()
	trees.back().split_on_condition(_split_another.bind(trees))
	return false


func test_a_root_must_be_finite_with_a_positive_span() -> void:
	for space in Space.both():
		for cell in [space.new_cell(), space.full_tree(1.0, 1).root]:
			for span in [0.0, -1.0, NAN, INF, 1e300, 1e-300]:
				expect_error(space.cell_name + ".set_span: span is")
				cell.span = span
			for x in [NAN, -INF]:
				expect_error(space.cell_name + ".set_center: center is")
				cell.center = space.vector(x, 0)
			check_equal([cell.center, cell.span], [space.all(0), 1.0])


func test_limits_keep_their_values_when_refused() -> void:
	var tree := QuadTree.new()
	expect_error("QuadTree.set_maximum_depth: maximum_depth is -1")
	tree.maximum_depth = -1
	expect_error("QuadTree.set_maximum_cells: maximum_cells is 0")
	tree.maximum_cells = 0
	check_equal([tree.maximum_depth, tree.maximum_cells], [8, 2_000_000])


func test_bad_numbers() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 1)
		tree.maximum_depth = 3
		var good = space.all(1)
		var yes := func(_cell): return true
		for bad in [space.vector(0, NAN), space.vector(INF, 0)]:
			for method in ["leaf_that_contains_point", "leaf_index_at"]:
				_check_refused(tree, method, [bad], "point is")
			for method in ["leaves_in_radius", "leaves_in_bounding_box", "leaves_overlapping_ball"]:
				_check_refused(tree, method, [bad, 1.0], "center is")
			_check_refused(tree, "cells_that_intersect_ray", [bad, good], "ray_origin is")
			_check_refused(tree, "cells_that_intersect_ray", [good, bad], "ray_direction is")
			_check_refused(tree, "leaves_overlapping_box", [space.box(bad, good)], "bounds is")
			_check_refused(tree, "split_in_box", [space.box(good, bad), yes], "bounds is")
			_check_refused(tree, "merge_in_box", [space.box(good, bad), yes], "bounds is")
			_check_refused(tree, "split_on_points", [space.packed([good, good, bad])], "points[2] is")
			_check_refused(tree.root, "contains_point", [bad], "point is")
			_check_refused(tree.root, "contains_region", [space.packed([bad])], "region[0] is")
		for bad in [-1.0, NAN]:
			_check_refused(tree, "leaves_overlapping_ball", [good, bad], "radius is")
			_check_refused(tree, "cells_in_radius", [good, bad, 1], "radius is")
			_check_refused(tree, "cells_in_bounding_box", [good, bad, 1], "span is")
		_check_refused(tree, "cells_that_intersect_ray", [good, space.all(0)], "ray_direction is")
		_check_refused(tree, "layout_level", [-1], "at_depth is -1")
		_check_refused(tree, "cell_that_contains_point", [good, -1], "at_depth is -1")
		_check_refused(tree, "split_on_points", [space.packed([good]), -1], "capacity is -1")
		for bad in [-1, 3 ** space.axes - 1, 1 << 32]:
			_check_refused(tree, "find_leaf_neighbors", [tree.root, bad], "neighbor is %d" % bad)
			_check_refused(
				tree, "find_neighbors_of_equal_depth", [tree.root, PackedInt64Array([0, bad])], "neighbor is"
			)
		check_equal(tree.cell_count(), 1 + space.child_count)


func test_a_cell_must_be_of_this_tree() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 1)
		var other = space.full_tree(64.0, 1)
		var argument := "quadrant " if space.axes == 2 else "octant "
		for cell in [null, space.new_cell(), other.root, other.root.children[0]]:
			for method in ["cell_depth", "cell_box", "split_cell", "merge_cell"]:
				_check_refused(tree, method, [cell], "cell ")
			for method in ["find_neighbor_of_equal_depth", "find_neighbor_for_traversal", "find_leaf_neighbors"]:
				_check_refused(tree, method, [cell, 0], argument)
		check_equal([tree.cell_count(), other.cell_count()], [1 + space.child_count, 1 + space.child_count])


func test_an_answer_past_the_limit_is_refused_before_any_object_is_made() -> void:
	var tree := Space.new(3).new_tree(64.0, 8)
	tree.maximum_cells = 12_000_000
	var points := PackedVector3Array()
	for index in 1 << 20:
		points.append(Vector3(index & 127, index >> 7 & 127, index >> 14) - Vector3.ONE * 63.5)
	points.append_array(Transform3D(Basis(), Vector3(0, 0, 64)) * points.slice(0, 400_000))
	expect_error("would pass maximum_cells")
	tree.split_on_points(points, 0)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for ask in [
		tree.layout_leaves, tree.layout_level.bind(8), tree.flatten, func(): return OcTree.json_serialize(tree)
	]:
		expect_error("more than 4194304 objects")
		check_equal(ask.call(), [])
	expect_error("the limit is 1 GiB")
	check_equal(tree.gen_arrays(), [])
	check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects)


func _check_refused(object: Object, method: String, arguments: Array, cause: String) -> void:
	expect_error("%s.%s: %s" % [object.get_class(), method, cause])
	check(_is_failure(object.callv(method, arguments)), method)


func _is_failure(result: Variant) -> bool:
	if result is Rect2 or result is AABB:
		return is_nan(result.position.x) and is_nan(result.size.y)
	return result == -1 if result is int else not result
