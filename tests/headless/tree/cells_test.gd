extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")


func test_the_order_and_places_of_children() -> void:
	var squares: Array = Space.new(2).full_tree(2.0, 1).root.children
	var centers := [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, -1), Vector2(1, 1)]
	check_equal(squares.map(func(cell): return cell.center), centers)
	check_equal(squares.get_typed_class_name(), "QuadTreeQuadrant")

	var cubes: Array = Space.new(3).full_tree(2.0, 1).root.children
	for index in 8:
		var upper := Vector3(index >> 1 & 1, index >> 2, index & 1)
		check_equal([cubes[index].center, cubes[index].span], [upper * 2 - Vector3.ONE, 1.0])


func test_a_cell_is_always_the_same_object() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 2)
		tree.leaf_that_contains_point(space.all(-60)).set_meta("mark", 7)
		var leaf = tree.root.children[0].children[0]
		check_equal([leaf.get_meta("mark"), tree.layout_leaves()[0]], [7, leaf])
		check_equal([leaf.get_parent().get_parent(), leaf.is_root(), leaf.is_leaf()], [tree.root, false, true])
		tree.root.children.clear()
		check_equal(tree.root.children.size(), space.child_count, "the array of children is a copy")


func test_the_whole_tree_follows_its_root() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 2)
		var seen = tree.root.children[0]
		tree.root.center = space.all(100)
		tree.root.set_span(8.0)
		check_equal([seen.center, seen.span], [space.all(96), 4.0])
		check_equal(tree.leaf_that_contains_point(space.all(107)).center, space.all(106))
		check_equal(tree.cell_box(seen), space.box(space.all(92), space.all(8)))


func test_only_a_root_can_be_placed_and_no_cell_relinked() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 1)
		var child = tree.root.children[0]
		expect_error(space.cell_name + ".set_center: the cell is not a root")
		child.center = space.all(1)
		expect_error(space.cell_name + ".set_span: the cell is not a root")
		child.span = 1.0
		for relink in [child.set_parent.bind(null), child.set_children.bind([]), tree.root.set.bind("children", [])]:
			expect_error("use split_cell and merge_cell")
			relink.call()
		expect_error(space.tree_name + ".set_root: root is a cell inside a tree")
		tree.root = child
		check_equal(Space.places(tree), Space.places(space.full_tree(64.0, 1)))


func test_contains_points_and_regions() -> void:
	for space in Space.both():
		var cell = space.new_cell()
		check(cell.contains_point(space.all(1)) and cell.contains_point(space.all(-1)))
		check(not cell.contains_point(space.vector(0, 1.001)))
		check(cell.contains_region(space.packed([space.all(1), space.all(0)])))
		check(not cell.contains_region(space.packed([space.all(0), space.all(2)])))
		check(cell.contains_region(space.packed([])))


func test_a_cell_that_outlives_its_root_is_a_lone_leaf() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 3)
		var inner = tree.root.children[0]
		var leaf = tree.layout_leaves().back()
		var root = tree.root
		tree = null
		check_equal(inner.get_parent(), root, "the root alone keeps its cells")
		root = null
		_check_lone(inner, space.all(-32), 32.0)
		_check_lone(leaf, space.all(56), 8.0)


func test_a_cell_that_is_merged_away_is_a_lone_leaf_and_can_be_a_root() -> void:
	for space in Space.both():
		var tree = space.full_tree(64.0, 3)
		var parent = tree.root.children[0]
		var gone = parent.children[0]
		tree.merge_cell(parent)
		tree.split_cell(parent)
		check(gone not in parent.children)
		tree.root.span = 1.0
		_check_lone(gone, space.all(-48), 16.0)
		expect_error("is not in this tree")
		check_equal(tree.cell_depth(gone), -1)
		check_equal(space.full_tree(16.0, 1, gone).root.children[0].center, space.all(-56))


func test_cells_are_freed_with_their_tree_or_by_a_merge() -> void:
	var before := _object_count()
	var tree := Space.new(2).full_tree(64.0, 4)
	var unseen := _object_count()
	check(unseen <= before + 3, "cells have no objects until they are seen")
	tree.layout_leaves()
	check_equal(_object_count(), unseen + 256)
	tree.merge_cell(tree.root)
	check_equal(_object_count(), unseen)
	tree = Space.new(2).full_tree(64.0, 4, Custom.Plot.new())
	check_equal(_object_count(), unseen + 340)
	tree = null
	check_equal(_object_count(), before)


func test_dropping_a_million_cells() -> void:
	var before := _object_count()
	var tree := Space.new(2).full_tree(512.0, 10)
	check_equal([tree.cell_count(), tree.layout_level(7).size()], [1_398_101, 16_384])
	tree = null
	check_equal(_object_count(), before)


func test_every_kind_of_split_makes_children_with_the_parents_prototype() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 2, Custom.Plot.new() if space.axes == 2 else Custom.Room.new())
		var plain = space.new_tree(64.0, 2)
		for each in [tree, plain]:
			each.split_cell(each.root)
			each.split_on_cell(func(cell): return cell.center.x > 0.0)
			each.maximum_depth = 5
			each.split_on_points(space.packed([space.all(-0.01)]), 0)
			each.balance()
		check_equal(Space.places(tree), Space.places(plain))
		for cell in Space.cells_under(tree.root):
			check_equal(cell.generation, tree.cell_depth(cell))


func test_a_null_prototype_gives_the_base_class() -> void:
	var root := Custom.Puppet.new()
	var made := [null, Custom.Plot.new(), null, QuadTreeQuadrant.new()]
	root.make = func(): return made.pop_front()
	var tree := Space.new(2).full_tree(64.0, 2, root)
	check_equal(made, [])
	check_equal(tree.layout_leaves().filter(func(leaf): return leaf is Custom.Plot), root.children[1].children)


func test_a_prototype_that_is_not_a_new_cell_is_refused() -> void:
	var other := Space.new(2).full_tree(1.0, 1)
	var tree := Space.new(2).new_tree(64.0, 3, Custom.Puppet.new())
	for result in [tree.root, other.root, other.root.children[0], QuadTreeQuadrant.new(), OcTreeOctant.new(), 5]:
		tree.root.make = func(): return result
		expect_error("QuadTree.split_on_condition: _prototype() gave")
		tree.split_on_condition(func(): return true)
		check_equal(tree.cell_count(), 1)
	tree.root.make = Callable()


func test_a_cell_may_use_the_tree_as_it_is_freed() -> void:
	var tree := Space.new(2).new_tree(64.0, 1, Custom.Puppet.new())
	var counts := []
	var make := func():
		var child := Custom.Puppet.new()
		child.on_free = func(): counts.append(tree.layout_leaves().size())
		return child
	tree.root.make = make
	tree.split_cell(tree.root)
	tree.merge_cell(tree.root)
	check_equal(counts, [1, 1, 1, 1])
	tree.root.make = Callable()


func test_the_cell_and_flat_classes_have_no_other_members() -> void:
	var accessors := ["get_center", "get_children", "get_parent", "get_span"]
	accessors += ["set_center", "set_children", "set_parent", "set_span"]
	for type in ["QuadTreeQuadrant", "OcTreeOctant"]:
		var own := ["_flatten", "_prototype", "contains_point", "contains_region", "is_leaf", "is_root"]
		_check_members(type, own + accessors, ["center", "children", "span"])
		own = ["_copy_from_dict", "_to_dict", "_unflatten"]
		_check_members("Flat" + type, own + accessors, ["center", "children", "parent", "span"])


func _check_members(type: String, methods: Array, properties: Array) -> void:
	var members := ClassDB.class_get_method_list(type, true) + ClassDB.class_get_property_list(type, true)
	var names := members.map(func(member): return member.name)
	var expected := methods + properties
	names.sort()
	expected.sort()
	check_equal(names, expected, type)


func _check_lone(cell: RefCounted, center: Variant, span: float) -> void:
	check_equal([cell.center, cell.span, cell.get_parent(), cell.children], [center, span, null, []])
	check(cell.is_root() and cell.is_leaf())


func _object_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))
