extends TestCase
## Snapshots, and what a restore does to data and nodes.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


## The objects that the fixtures were saved from.
static func furnished(s: Space) -> RefCounted:
	var index = s.row(3)
	index.add_box(s.box(0, 10, 4, 2), 2)
	index.add_capsule(s.at(0, 20), s.at(8, 26), 1.5, 4)
	index.add_oriented_box(s.pose(0, 0, 40).scaled_local(s.at(2, 1, 1)), s.at(4, 2, 2), 8)
	index.add_convex([s.at(0, 60), s.at(6, 60), s.at(0, 66)], 0.5, 16)
	index.set_mass(0, INF)
	index.remove_many([1, 2])
	index.add_ball(s.at(11, 0), 1.0)
	return index


func test_a_restore_brings_back_objects_and_the_ids_to_come() -> void:
	for s in spaces:
		var index := furnished(s)
		var snapshot: PackedByteArray = index.snapshot()
		var ids: PackedInt64Array = index.get_ids()
		var next: PackedInt64Array = index.add_balls([s.at(0, 0), s.at(1, 1)], [1.0])
		index.clear()
		check(index.restore(snapshot))
		check_equal([index.get_ids(), index.snapshot()], [ids, snapshot])
		check_equal(index.add_balls([s.at(0, 0), s.at(1, 1)], [1.0]), next)


func test_an_id_that_survives_keeps_its_data_and_its_node() -> void:
	for s in spaces:
		var index = s.row(1)
		var node: Node = s.new_node()
		add_child(node)
		var follower: int = index.add_node(node, 1.0)
		var snapshot: PackedByteArray = index.snapshot()
		index.remove(0)
		var later: int = index.add_node(node, 1.0)
		index.restore(snapshot)
		node.position = s.at(5, 5)
		index.sync_nodes()
		check_equal([index.has(later), index.get_data(0), index.get_data(follower)], [false, null, node])
		check_equal(index.get_centers([0, follower]), [s.at(10, 0), s.at(5, 5)])


func test_version_1_still_opens() -> void:
	for s in spaces:
		var index = s.new_index()
		var path := "res://fixtures/index/%s_version_1.bin" % ("3d" if s.is_3d else "2d")
		check(index.restore(FileAccess.get_file_as_bytes(path)))
		var ids: PackedInt64Array = index.get_ids()
		check_equal([ids, Array(ids).map(index.get_layers)], [[0, 1 << 32 | 2, 3, 4, 5, 6], [1, 1, 2, 4, 8, 16]])
		var centers := [s.at(10, 0), s.at(11, 0), s.at(2, 11), s.at(4, 23), s.at(0, 40), s.at(2, 62)]
		check_equal(index.get_centers(ids), centers)
		check_near(index.raycast_all(s.at(0, 5), s.at(0, 1)).distances, [5, 13.5, 34, 54.5], 1e-5)
		check_equal(index.move_crowd(ids.slice(0, 2), [s.at(0, 0), s.at(0, 0)]), [s.at(10, 0), s.at(12, 0)])
		check_equal(index.add_ball(s.at(0, 0), 1.0), 1 << 32 | 1)
