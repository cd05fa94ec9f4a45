extends TestCase

const Space := preload("space.gd")
const FLAT := ["SOUTH_WEST", "WEST", "NORTH_WEST", "NORTH", "SOUTH", "SOUTH_EAST", "EAST", "NORTH_EAST"]


func test_the_directions_are_enums_in_the_documented_order() -> void:
	var tilted := FLAT.slice(0, 4).map(func(flat): return "_" + flat) + [""]
	tilted += FLAT.slice(4).map(func(flat): return "_" + flat)
	var octants := tilted.map(func(end): return "BELOW" + end) + FLAT + tilted.map(func(end): return "ABOVE" + end)
	for row in [["QuadTree", "QUADRANT_", FLAT], ["OcTree", "OCTANT_", octants]]:
		var names: Array = (row[2] + ["NEIGHBOR_MAX"]).map(func(end): return row[1] + end)
		check_equal(ClassDB.class_get_enum_constants(row[0], row[1] + "NEIGHBOR"), names)
		check_equal(names.map(func(each): return ClassDB.class_get_integer_constant(row[0], each)), range(names.size()))
	var east: QuadTree.QUADRANT_NEIGHBOR = QuadTree.QUADRANT_NEIGHBOR.QUADRANT_EAST
	var above: OcTree.OCTANT_NEIGHBOR = OcTree.OCTANT_ABOVE
	check_equal([east, above], [6, 21])


func test_the_root_and_the_border_have_no_neighbors() -> void:
	var tree: QuadTree = Space.new(2).full_tree(64.0, 1)
	for cell in [tree.root, tree.root.children[0]]:
		check_equal(tree.find_neighbor_of_equal_depth(cell, QuadTree.QUADRANT_WEST), null)
		check_equal(tree.find_neighbor_for_traversal(cell, QuadTree.QUADRANT_NORTH_WEST), null)
		check_equal(tree.find_leaf_neighbors(cell, QuadTree.QUADRANT_SOUTH), [])
		check_equal(tree.find_neighbors_of_equal_depth(cell, [0, 1]), [null, null])


func test_beside_a_sibling_and_a_coarser_cell() -> void:
	var tree: QuadTree = Space.new(2).full_tree(64.0, 1)
	var south_west := tree.root.children[0]
	var south_east := tree.root.children[2]
	check_equal(tree.find_leaf_neighbors(south_east, QuadTree.QUADRANT_WEST), [south_west])
	tree.maximum_depth = 2
	tree.split_cell(south_east)
	var small := south_east.children[0]
	check_equal(tree.find_neighbor_for_traversal(small, QuadTree.QUADRANT_WEST), south_west)
	var both: Array[QuadTreeQuadrant] = tree.find_neighbors_of_equal_depth(small, [1, 6])
	check_equal(both, [null, south_east.children[2]])


func test_every_direction_against_geometry() -> void:
	for space in Space.both():
		var random := Space.seeded(space.axes)
		var tree = space.uneven_tree(random)
		var cells := Space.cells_under(tree.root)
		var boxes := cells.map(tree.cell_box)
		var steps := _steps(space)
		for _round in 25:
			var cell = cells[random.randi() % cells.size()]
			var of_equal_depth := []
			for direction in steps.size():
				# A thin box just beyond that side, edge or corner.
				var half = (space.all(1) - steps[direction].abs()) * (cell.span - 0.2) + space.all(0.1)
				var beyond = space.box(cell.center + steps[direction] * (cell.span + 0.2) - half, half * 2.0)
				var indices := range(cells.size()).filter(func(index): return boxes[index].intersects(beyond))
				var against := indices.map(func(index): return cells[index])
				var deepest = ([null] + against.filter(func(other): return other.span >= cell.span)).back()
				of_equal_depth.append(deepest if deepest and deepest.span == cell.span else null)

				check_equal(tree.find_neighbor_for_traversal(cell, direction), deepest)
				check_equal(tree.find_neighbor_of_equal_depth(cell, direction), of_equal_depth.back())
				check_equal(tree.find_leaf_neighbors(cell, direction), against.filter(func(it): return it.is_leaf()))
			check_equal(tree.find_neighbors_of_equal_depth(cell, range(steps.size())), of_equal_depth)


func test_adjacency_lists_each_pair_of_side_neighbors_once() -> void:
	for space in Space.both():
		var tree = space.uneven_tree(Space.seeded(5))
		var leaves: Array = tree.layout_leaves()
		var steps := _steps(space)
		var expected := []
		for direction in range(steps.size()).filter(func(it): return steps[it].dot(space.all(1)) == 1):
			if steps[direction].length() == 1.0:
				for index in leaves.size():
					for other in tree.find_leaf_neighbors(leaves[index], direction):
						expected.append(Vector2i(index, leaves.find(other)))
		var flat: PackedInt32Array = tree.leaf_adjacency()
		var found := range(0, flat.size(), 2).map(func(at): return Vector2i(flat[at], flat[at + 1]))
		found.sort()
		expected.sort()
		check(found.size() > leaves.size())
		check_equal(found, expected)


## The step along the axes for each direction, worked out from its name.
func _steps(space: Space) -> Array:
	var steps := []
	for constant in ClassDB.class_get_integer_constant_list(space.tree_name, true).slice(0, -1):
		var east := int("EAST" in constant) - int("WEST" in constant)
		var north := int("NORTH" in constant) - int("SOUTH" in constant)
		var above := int("ABOVE" in constant) - int("BELOW" in constant)
		steps.append(Vector2(east, north) if space.axes == 2 else Vector3(east, above, north))
	return steps
