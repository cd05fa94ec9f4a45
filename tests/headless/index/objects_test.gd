extends TestCase
## Adding, reading, changing and removing objects.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]
var only_reference: RefCounted


func test_a_ball_reads_back() -> void:
	for s in spaces:
		var index = s.new_index()
		var id: int = index.add_ball(s.at(1, 2, 3), 4.0)
		check_equal([index.get_center(id), index.get_radius(id), index.get_layers(id)], [s.at(1, 2, 3), 4.0, 1])
		check_equal([index.get_box(id).position, index.get_box(id).end], [s.at(-3, -2, -1), s.at(5, 6, 7)])
		check_equal([index.get_data(id), index.has(id), index.size()], [null, true, 1])


func test_a_negative_size_counts_as_its_abs() -> void:
	for s in spaces:
		var index = s.new_index()
		var id: int = index.add_box(s.box(4, 4, -2, -4))
		check_equal(index.get_box(id), s.box(2, 0, 2, 4))
		check_equal([index.get_center(id), index.get_radius(id)], [s.at(3, 2), 0.0])
		check_equal(index.query_box(s.box(2, 0, -1, -1)), [id])


func test_a_query_sees_each_change_at_once() -> void:
	for s in spaces:
		var index = s.row(100)
		index.move(5, s.at(0, 50))
		check_equal([index.query_ball(s.at(0, 48), 1.0), index.query_ball(s.at(60, 0), 1.0)], [[5], []])
		index.set_radius(5, 10.0)
		check_equal(index.query_ball(s.at(0, 40), 0.0), [5])
		index.set_box(5, s.box(0, 100, 4, 4))
		check_equal([index.query_ball(s.at(4, 104), 0.0), index.query_ball(s.at(0, 50), 1.0)], [[5], []])
		index.move(5, s.at(0, 200))
		check_equal(index.get_box(5), s.box(-2, 198, 4, 4))
		index.set_layers(5, 4)
		check_equal([index.query_ball(s.at(0, 200), 1.0, 3), index.query_ball(s.at(0, 200), 1.0, 4)], [[], [5]])


func test_only_the_low_32_bits_of_layers_count() -> void:
	for s in spaces:
		var index = s.new_index()
		var top: int = index.add_ball(s.at(0, 0), 1.0, 1 << 31)
		var second: int = index.add_ball(s.at(0, 0), 1.0, 2 | 1 << 40)
		index.add_ball(s.at(0, 0), 1.0, 1 << 32)
		check_equal([index.get_layers(top), index.get_layers(second)], [1 << 31, 2])
		check_equal(s.sorted(index.query_ball(s.at(0, 0), 1.0)), [top, second])
		check_equal([index.query_ball(s.at(0, 0), 1.0, ~2), index.query_ball(s.at(0, 0), 1.0, 1 << 40)], [[top], []])


func test_a_removed_id_never_reaches_a_later_object() -> void:
	for s in spaces:
		var index = s.new_index()
		var given := {}
		for turn in 50:
			var id: int = index.add_ball(s.at(0, 0), 1.0)
			check(id >= 0 and not given.keys().any(index.has) and index.get_data(id) == null)
			given[id] = true
			index.set_data(id, turn)
			if turn % 2 == 0:
				index.clear()
			else:
				check(index.remove(id))
			check(not index.remove(id))
		check(given.size() == 50 and not index.remove(-1) and not index.has(1 << 62))


func test_batches_add_move_read_and_remove() -> void:
	for s in spaces:
		var index = s.row(3)
		var ids: PackedInt64Array = index.add_balls([s.at(0, 1), s.at(0, 2)], [0.5, 0.25], 2)
		check_equal([index.get_radius(ids[1]), index.get_layers(ids[0])], [0.25, 2])
		index.move_many([ids[1], 0], [s.at(7, 7), s.at(8, 8)])
		check_equal(index.get_centers([0, ids[0], ids[1]]), [s.at(8, 8), s.at(0, 1), s.at(7, 7)])
		index.move_all([s.at(1, 1), s.at(2, 2), s.at(3, 3)])
		check_equal(index.get_centers([0, 1, 2]), [s.at(1, 1), s.at(2, 2), s.at(3, 3)])
		check_equal(index.remove_many([1, 1, ids[0], 99]), 2)
		check_equal(s.sorted(index.get_ids()), [0, 2, ids[1]])


func test_set_balls_starts_afresh() -> void:
	for s in spaces:
		var index = s.row(5)
		index.set_data(0, "old")
		index.remove(1)
		index.set_balls([s.at(0, 0), s.at(5, 0)], [1.0, 2.0], 8)
		check_equal(
			[index.get_ids(), index.get_data(0), index.get_radius(1), index.get_layers(1)], [[0, 1], null, 2.0, 8]
		)
		index.set_balls([], [])
		check_equal(index.size(), 0)


func test_data_is_let_go_and_may_call_the_index_as_it_dies() -> void:
	for s in spaces:
		var index = s.new_index()
		var ways := [
			func(id): index.remove(id),
			func(id): index.remove_many([id]),
			func(id): index.set_data(id, 1),
			func(_id): index.clear(),
			func(_id): index.set_balls([], []),
			func(_id): index.restore(s.new_index().snapshot()),
		]
		for let_go in ways:
			var id: int = index.add_ball(s.at(0, 0), 1.0)
			var added := []
			index.set_data(id, Mourner.new(func(): added.append(index.add_ball(s.at(1, 1), 1.0))))
			let_go.call(id)
			check(added.size() == 1 and index.has(added[0]))


func test_a_datum_may_drop_the_index_as_it_dies() -> void:
	for s in spaces:
		var ways := [
			func(id): only_reference.remove(id),
			func(id): only_reference.remove_many([id]),
			func(id): only_reference.set_data(id, 1),
			func(_id): only_reference.clear(),
			func(_id): only_reference.set_balls([], []),
			func(_id): only_reference.sync_nodes(),
			func(_id): only_reference.restore(s.new_index().snapshot()),
		]
		for let_go in ways:
			var node: Node = s.new_node()
			only_reference = s.new_index()
			var id: int = only_reference.add_node(node, 1.0)
			var index_id: int = only_reference.get_instance_id()
			node.free()
			only_reference.set_data(id, Mourner.new(func(): only_reference = null))
			let_go.call(id)
			check(only_reference == null and not is_instance_id_valid(index_id))


func test_a_datum_may_drop_the_iterator_whose_hit_held_it() -> void:
	for s in spaces:
		var index = s.row(3)
		index.set_data(0, Mourner.new(func(): only_reference = null))
		only_reference = index.iter_ray(s.at(0, 0), s.at(1, 0))
		var state := [null]
		only_reference._iter_init(state)
		index.remove(0)
		check(only_reference._iter_next(state) and only_reference == null and state[0].id == 1)


func test_gen_lines_outlines_the_objects() -> void:
	for s in spaces:
		check_equal(s.new_index().gen_lines(), [])
		var lines = s.row(2).gen_lines()
		check_equal(lines.size(), 24 if s.is_3d else 8)
		var length := 0.0
		for i in range(0, lines.size(), 2):
			length += lines[i].distance_to(lines[i + 1])
		check_near(length, 64.0 if s.is_3d else 28.0, 1e-3)


class Mourner:
	var last_words: Callable

	func _init(callable: Callable) -> void:
		last_words = callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			last_words.call()
