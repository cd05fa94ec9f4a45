extends TestCase
## Balls that follow nodes.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


func family(s: Space) -> Array:
	var parent := s.new_node()
	var child := s.new_node()
	parent.add_child(child)
	parent.position = s.at(100, 0)
	parent.scale *= 2.0
	child.position = s.at(0, 5)
	return [parent, child]


func test_balls_follow_global_positions_in_and_out_of_the_tree() -> void:
	for s in spaces:
		var index = s.new_index()
		var nodes := family(s)
		var id: int = index.add_node(nodes[1], 2.0, 4)
		check_equal([index.get_center(id), index.get_data(id), index.get_layers(id)], [s.at(100, 10), nodes[1], 4])
		add_child(nodes[0])
		nodes[0].position = s.at(-50, 0)
		check_equal(index.get_center(id), s.at(100, 10))
		index.sync_nodes()
		check_equal(index.raycast(s.at(-50, 0), s.at(0, 1)).data, nodes[1])


func test_the_ball_of_a_node_that_is_taken_out_stays_until_it_is_back() -> void:
	for s in spaces:
		for is_in_tree in [true, false]:
			var index = s.new_index()
			var nodes := family(s)
			if is_in_tree:
				add_child(nodes[0])
			var id: int = index.add_node(nodes[1], 1.0)
			nodes[0].remove_child(nodes[1])
			nodes[0].position = s.at(7, 0)
			index.sync_nodes()
			check_equal(index.get_center(id), s.at(100, 10))
			nodes[0].add_child(nodes[1])
			index.sync_nodes()
			check_equal(index.get_center(id), s.at(7, 10))
			nodes[0].free()


func test_freed_nodes_are_dropped() -> void:
	for s in spaces:
		var index = s.row(1)
		var nodes := family(s)
		add_child(nodes[0])
		var kept: int = index.add_node(nodes[0], 1.0)
		var lost: int = index.add_node(nodes[1], 1.0)
		nodes[1].free()
		var hit = index.raycast(s.at(100, 20), s.at(0, -1))
		check(hit.id == lost and not is_instance_valid(hit.data) and not is_instance_valid(index.get_data(lost)))
		index.sync_nodes()
		check_equal(index.get_ids(), [0, kept])


func test_a_node_no_longer_moves_an_id_that_was_removed_or_restarted() -> void:
	for s in spaces:
		var index = s.new_index()
		var nodes := family(s)
		add_child(nodes[0])
		index.add_node(nodes[0], 1.0)
		index.set_balls([s.at(1, 1)], [1.0])
		index.remove(index.add_node(nodes[1], 1.0))
		var later: int = index.add_ball(s.at(2, 2), 1.0)
		index.sync_nodes()
		check_equal(index.get_centers([0, later]), [s.at(1, 1), s.at(2, 2)])


func test_a_worker_may_not_read_nodes_in_the_tree() -> void:
	for s in spaces:
		var index = s.new_index()
		var nodes := family(s)
		add_child(nodes[0])
		var ids := nodes.map(func(node): return index.add_node(node, 1.0))
		expect_error(".sync_nodes: a node is in the scene tree")
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): index.sync_nodes()))
		check_equal(index.get_centers(ids), [s.at(100, 0), s.at(100, 10)])
