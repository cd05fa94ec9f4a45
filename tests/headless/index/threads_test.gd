extends TestCase
## Queries from worker threads, while another thread changes the index.

const Space := preload("space.gd")

var spaces := [Space.new(false), Space.new(true)]


## How many of a worker's answers about the still row of 50 balls were right.
func ask(s: Space, index: RefCounted, rounds: int) -> int:
	var right := 0
	for turn in rounds:
		var id := turn % 50
		var center = s.at(10.0 * (id + 1), 0)
		right += int(index.query_ball(center, 2.0) == PackedInt64Array([id]))
		right += int(index.raycast(center - s.at(3, 0), s.at(1, 0)).data == "ball %d" % id)
		right += int(s.hit_ids(index.iter_ray(s.at(0, 0), s.at(1, 0), 200.0)) == range(20))
	return right


func test_workers_get_right_answers_and_no_change_is_lost() -> void:
	for s in spaces:
		var index = s.row(50)
		for id in 50:
			index.set_data(id, "ball %d" % id)
		var scores := [[], [], []]
		var group := WorkerThreadPool.add_group_task(func(i): scores[i].append(ask(s, index, 300)), 3, 3, true)
		var ids := []
		while ids.size() < 2000 or not WorkerThreadPool.is_group_task_completed(group):
			ids.append(index.add_ball(s.random_point(100.0) + s.at(250, 110), 1.0))
			index.set_data(ids[-1], ids.size())
			index.move(ids[ids.size() >> 1], s.random_point(100.0) + s.at(250, -110))
			if ids.size() % 500 == 0:
				index.move_many(ids, index.get_centers(ids))
			if ids.size() > 20_000:
				break
		WorkerThreadPool.wait_for_group_task_completion(group)
		check_equal(scores, [[900], [900], [900]])
		check_equal([index.size(), index.query_ball(s.at(0, 0), INF).size()], [ids.size() + 50, ids.size() + 50])


func test_several_threads_may_add_at_once() -> void:
	var index := SpatialIndex2D.new()
	var add := func(i): index.set_data(index.add_ball(Vector2(i, 0), 0.25), i)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(add, 5000, 4, true))
	check_equal(Array(index.query_nearest(Vector2.ZERO, 9999)).map(index.get_data), range(5000))
