extends TestCase

const Custom := preload("custom.gd")
const Space := preload("space.gd")


func test_a_tree_built_on_a_worker_is_used_on_the_main_thread() -> void:
	var build := func():
		var tree := Space.new(2).new_tree(64.0, 5, Custom.Plot.new())
		tree.split_on_cell(func(plot): return plot.generation < 4)
		return tree
	var thread := Thread.new()
	thread.start(build)
	var built: QuadTree = thread.wait_to_finish()
	check_equal([built.cell_count(), built.leaf_that_contains_point(Vector2.ONE).generation], [341, 4])
	check(built.split_cell(built.layout_leaves()[0]))


func test_threads_that_see_cells_at_once_get_the_same_objects() -> void:
	var tree := Space.new(2).full_tree(64.0, 5)
	var centers := Array(tree.leaf_centers())
	for seen in _on_threads(func(_number): return centers.map(tree.leaf_that_contains_point)):
		check_equal(seen, tree.layout_leaves())


func test_threads_share_a_flat_cell() -> void:
	var flat := FlatQuadTreeQuadrant.new()
	var write := func(_number):
		for _turn in 5000:
			flat.parent = flat.children.size()
		return flat.parent
	check(_on_threads(write).all(func(parent): return parent == 4))


func test_threads_that_edit_and_read_at_once_lose_nothing() -> void:
	var tree := Space.new(2).full_tree(64.0, 1)
	tree.maximum_depth = 3
	var quarters: Array = tree.root.children
	var churn := func(number):
		var quarter: QuadTreeQuadrant = quarters[number]
		var successes := 0
		for _round in 200:
			successes += int(tree.split_cell(quarter) and tree.split_cell(quarter.children[0]))
			for leaf in tree.layout_leaves():
				successes -= int(leaf.span > 32.0 or leaf.children.size() not in [0, 4])
			successes += int(tree.merge_cell(quarter))
		return successes
	check_equal(_on_threads(churn), [400, 400, 400, 400])
	check_equal(tree.cell_count(), 5)


## What the job gives on each of four threads that run together.
func _on_threads(job: Callable) -> Array:
	var threads := range(4).map(func(_number): return Thread.new())
	for number in threads.size():
		threads[number].start(job.bind(number))
	return threads.map(func(thread): return thread.wait_to_finish())
