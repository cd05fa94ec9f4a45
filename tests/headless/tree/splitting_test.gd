extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")

var _only_reference: QuadTree


class LastWords:
	extends QuadTreeQuadrant

	var _say: Callable

	func _init(say: Callable) -> void:
		_say = say

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			_say.call()


class TidyTree:
	extends QuadTree

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			root = null


func test_defaults() -> void:
	var tree := QuadTree.new()
	check_equal([tree.root, tree.maximum_depth, tree.maximum_cells], [null, 8, 2_000_000])
	var cell := QuadTreeQuadrant.new()
	check_equal([cell.center, cell.span, cell.children, cell.get_parent()], [Vector2.ZERO, 1.0, [], null])
	check_equal([cell.get_center(), cell.get_span(), cell.is_root(), cell.is_leaf()], [Vector2.ZERO, 1.0, true, true])


func test_a_full_split_asks_about_every_cell_above_the_maximum_depth() -> void:
	var tree := Space.new(2).new_tree(500.0, 5)
	var calls := []
	var count := func():
		calls.append(true)
		return true
	tree.split_on_condition(count)
	check_equal([tree.cell_count(), tree.find_depth(), calls.size()], [1365, 5, 341])
	check_equal(Space.new(3).full_tree(500.0, 3).cell_count(), 585)
	check_equal(Space.new(2).full_tree(500.0, 0).cell_count(), 1)


func test_cells_are_asked_in_pre_order_and_a_second_split_asks_only_leaves() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 3)
		var asked := []
		var ask := func(cell):
			asked.append(cell)
			return cell.center.x <= 0.0
		tree.split_on_cell(ask)
		var cells := Space.cells_under(tree.root)
		check_equal(asked, cells.filter(func(cell): return cell.span > 8.0))

		asked.clear()
		tree.split_on_cell(ask)
		check_equal(asked, cells.filter(func(cell): return cell.span > 8.0 and cell.is_leaf()))
		check_equal(Space.cells_under(tree.root), cells)


func test_the_answer_counts_by_truthiness() -> void:
	for answer in [1, 0, 0.5, "yes", "", null, [0], [], self]:
		var tree := Space.new(2).new_tree(1.0, 1)
		tree.split_on_condition(func(): return answer)
		check_equal(tree.cell_count(), 5 if answer else 1, str(answer))


func test_callables_with_bound_default_or_dropped_arguments() -> void:
	var tree := Space.new(2).new_tree(64.0, 1)
	tree.split_on_condition(func(answer = true): return answer)
	tree.maximum_depth = 2
	tree.split_on_cell((func(cell, least): return cell.span > least).bind(1.0))
	tree.maximum_depth = 3
	tree.split_on_cell((func(): return true).unbind(1))
	check_equal(tree.cell_count(), 85)


func test_a_bad_callable_gives_one_error() -> void:
	var tree := Space.new(2).new_tree()
	var gone := Node.new()
	var on_gone := gone.is_inside_tree
	gone.free()
	for callable in [Callable(), Callable(self, "no_such_method"), on_gone, func(_a, _b): return true]:
		expect_error("QuadTree.split_on_condition: condition is")
		tree.split_on_condition(callable)
		expect_error("QuadTree.split_on_cell: condition_on_cell is")
		tree.split_on_cell(callable)
	expect_error("must take no arguments")
	tree.split_on_condition(func(_cell): return true)
	expect_error("must take one argument")
	tree.split_on_cell(func(): return true)
	expect_error("has an argument of the wrong type")
	tree.split_on_cell(func(_cell: OcTreeOctant): return true)
	check_equal(tree.cell_count(), 1)
	check(tree.split_cell(tree.root), "the tree can still be edited")


func test_a_condition_may_read_the_tree_but_not_edit_it() -> void:
	var tree := Space.new(2).new_tree(64.0, 1)
	var twin := QuadTree.new()
	twin.root = tree.root
	var meddle := func(cell):
		check_equal([tree.cell_count(), tree.layout_leaves(), tree.cell_depth(cell)], [1, [cell], 0])
		for edit in [
			tree.split_cell.bind(cell),
			tree.merge_cell.bind(cell),
			tree.balance,
			tree.restore.bind(QuadTree.json_serialize(tree)),
			twin.split_on_condition.bind(func(): return true),
		]:
			expect_error("in the middle of a split or merge")
			edit.call()
		return true
	tree.split_on_cell(meddle)
	check_equal([tree.cell_count(), twin.cell_count()], [5, 5])


func test_a_condition_may_drop_the_tree_and_its_root() -> void:
	_only_reference = Space.new(2).new_tree(64.0, 2)
	var asked := []
	var drop := func(cell):
		asked.append(cell)
		if _only_reference:
			_only_reference.root = null
		_only_reference = null
		return true
	_only_reference.split_on_cell(drop)
	check_equal(asked.size(), 5)


func test_an_endless_split_stops_at_maximum_cells() -> void:
	var tree := Space.new(2).new_tree(500.0, 40)
	expect_error("QuadTree.split_on_condition: stopped at 1999997 cells")
	tree.split_on_condition(func(): return true)
	check_equal(tree.cell_count(), 1_999_997)
	check(tree.leaf_that_contains_point(Vector2(-500, -500)).is_leaf())


func test_every_kind_of_split_obeys_maximum_cells() -> void:
	for space in Space.both():
		var tree = space.new_tree()
		tree.split_on_points(space.packed([space.all(-0.01)]), 0)
		tree.maximum_cells = tree.cell_count()
		var splits := [
			tree.balance,
			tree.split_cell.bind(tree.root.children.back()),
			tree.split_on_points.bind(space.packed([space.all(9)]), 0),
			tree.split_on_cell.bind(func(_cell): return true),
		]
		for split in splits:
			expect_error("would pass maximum_cells")
			split.call()
		check_equal(tree.cell_count(), tree.maximum_cells)


func test_points_split_until_each_leaf_holds_few() -> void:
	for space in Space.both():
		var random := Space.seeded(1)
		var points = space.packed(range(60).map(func(_index): return space.random_point(random)))
		var tree = space.new_tree(64.0, 6)
		tree.split_on_points(points, 2)
		var by_counting = space.new_tree(64.0, 6)
		var is_crowded := func(cell):
			return Array(points).filter(func(at): return by_counting.leaf_that_contains_point(at) == cell).size() > 2
		by_counting.split_on_cell(is_crowded)
		check(tree.find_depth() > 1)
		check_equal(Space.places(tree), Space.places(by_counting))


func test_equal_points_stop_at_the_depth_limit() -> void:
	for space in Space.both():
		var points = space.packed([])
		points.resize(10_000)
		points.fill(space.all(0.0))
		var tree = space.new_tree()
		tree.split_on_points(points)
		check_equal(tree.find_depth(), 8)
		tree.maximum_depth = 1 << 62
		tree.split_on_points(points)
		check_equal([tree.find_depth(), tree.cell_count()], [31, 1 + 31 * space.child_count])


func test_splitting_stops_where_floats_cannot_tell_the_children_apart() -> void:
	var tree := Space.new(2).new_tree(1.0, 20)
	tree.root.center = Vector2(1e6, 0)
	tree.split_on_condition(func(): return true)
	check_equal(tree.find_depth(), 4)


func test_split_cell_and_merge_cell_say_whether_they_changed_anything() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 1)
		check_equal([tree.merge_cell(tree.root), tree.split_cell(tree.root)], [false, true])
		check_equal([tree.split_cell(tree.root), tree.split_cell(tree.root.children[0])], [false, false])
		check_equal([tree.merge_cell(tree.root), tree.cell_count(), tree.find_depth()], [true, 1, 0])


func test_splitting_and_merging_in_a_box_visit_only_cells_that_overlap_it() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 4)
		var box = space.box(space.all(1), space.all(2))
		var asked := []
		var agree := func(cell):
			asked.append(cell.span)
			return true
		tree.split_in_box(box, agree)
		check_equal(tree.cell_count(), 1 + 4 * space.child_count)
		tree.merge_in_box(box, agree)
		check_equal(asked, [64, 32, 16, 8, 8, 16, 32, 64])
		check_equal(tree.cell_count(), 1)


func test_merging_does_not_ask_about_a_cell_with_grandchildren() -> void:
	var tree := Space.new(2).full_tree(64.0, 2)
	var asked := []
	var spare_the_east := func(cell):
		asked.append(cell)
		return cell.center.x < 0.0
	tree.merge_in_box(tree.cell_box(tree.root), spare_the_east)
	check_equal([asked, tree.cell_count()], [tree.root.children, 13])


func test_balance() -> void:
	for space in Space.both():
		var tree = space.new_tree(64.0, 6)
		tree.split_on_points(space.packed([space.all(-0.01)]), 0)
		check_equal(_largest_step(tree), 32.0)
		tree.balance()
		check_equal([_largest_step(tree), tree.find_depth()], [2.0, 6])


func _largest_step(tree: RefCounted) -> float:
	var pairs: PackedInt32Array = tree.leaf_adjacency()
	var spans: PackedFloat32Array = tree.leaf_spans()
	var largest := 1.0
	for index in pairs.size():
		largest = maxf(largest, spans[pairs[index]] / spans[pairs[index ^ 1]])
	return largest


func test_a_root_may_drop_its_tree_as_it_is_replaced() -> void:
	var save := QuadTree.json_serialize(Space.new(2).new_tree())
	for replace in [
		func(): _only_reference.root = null,
		func(): _only_reference.set_root(QuadTreeQuadrant.new()),
		func(): _only_reference.restore(save),
	]:
		_only_reference = Space.new(2).new_tree(1.0, 1, LastWords.new(func(): _only_reference = null))
		var watcher: WeakRef = weakref(_only_reference)
		replace.call()
		check_equal(watcher.get_ref(), null)


func test_a_tree_may_clear_its_root_as_it_is_freed() -> void:
	var tree := TidyTree.new()
	var farewells := []
	tree.root = LastWords.new(farewells.append.bind("gone"))
	tree = null
	check_equal(farewells, ["gone"])


func test_a_script_given_to_a_seen_leaf_makes_its_children() -> void:
	var tree := Space.new(2).full_tree(64.0, 2)
	tree.maximum_depth = 4
	tree.layout_leaves()[0].set_script(Custom.Plot)
	tree.split_on_points([Vector2(-60, -60), Vector2(60, 60)], 0)
	check_equal(tree.leaf_that_contains_point(Vector2(-60, -60)).generation, 2)
	check_equal([tree.leaf_that_contains_point(Vector2(60, 60)).get_script(), tree.cell_count()], [null, 37])
