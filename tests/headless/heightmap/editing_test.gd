extends TestCase
## Making maps in scripts, reading them and editing them.

const Files := preload("files.gd")

var _map := CdlodHeightmap.from_heights(Vector2i(3, 2), [1, 2, 3, 4, 5, 6])


func test_rows_run_along_z() -> void:
	check_equal(
		[_map.get_size(), _map.cell_size, _map.get_height_range()], [Vector2i(3, 2), Vector2.ONE, Vector2(1, 6)]
	)
	check_equal([_map.get_sample(2, 0), _map.get_sample(0, 1)], [3, 4])
	check_equal(_map.get_region(Rect2i(1, 0, 2, 2)), [2, 3, 5, 6])
	for outside: Array in [[-1, 0], [3, 0], [0, 2], [1 << 32, 0]]:
		check(is_nan(_map.get_sample(outside[0], outside[1])))


func test_an_edit_changes_its_region_and_the_range() -> void:
	_map.set_region(Rect2i(1, 1, 2, 1), [-7, NAN])
	check_equal(Files.heights_of(_map).slice(0, 5), [1, 2, 3, 4, -7])
	check(is_nan(_map.get_sample(2, 1)))
	check_equal(_map.get_height_range(), Vector2(-7, 4))


func test_noise_depends_only_on_size_and_seed() -> void:
	var heights := Files.heights_of(CdlodHeightmap.from_noise(Vector2i(40, 25)))
	check(heights == Files.heights_of(CdlodHeightmap.from_noise(Vector2i(40, 25), 0)))
	check(heights != Files.heights_of(CdlodHeightmap.from_noise(Vector2i(40, 25), -1)))


func test_a_bad_map_gives_one_error() -> void:
	for size in [Vector2i(1, 6), Vector2i(-2, -3), Vector2i.MAX]:
		expect_error("size is")
		check_equal(CdlodHeightmap.from_heights(size, [1, 2, 3, 4, 5, 6]), null)
		expect_error("size is")
		check_equal(CdlodHeightmap.from_noise(size), null)
	for heights in [[1, 2, 3], [1, 2, 3, INF]]:
		expect_error("heights")
		check_equal(CdlodHeightmap.from_heights(Vector2i(2, 2), heights), null)


func test_a_bad_edit_gives_one_error_and_changes_nothing() -> void:
	for rect in [Rect2i(-1, 0, 2, 1), Rect2i(2, 0, 2, 1), Rect2i(2, 1, -2, -1), Rect2i(Vector2i.MAX, Vector2i.MAX)]:
		expect_error("inside the map")
		_map.set_region(rect, [0, 0])
		expect_error("inside the map")
		check_equal(_map.get_region(rect), [])
	for heights in [[0], [0, -INF]]:
		expect_error("heights")
		_map.set_region(Rect2i(0, 0, 2, 1), heights)
	for cell_size in [Vector2.ZERO, Vector2(-1, 1), Vector2(NAN, 1), Vector2.INF, Vector2(1, 1e-30), Vector2(3e38, 1)]:
		expect_error("cell_size")
		_map.cell_size = cell_size
	check_equal([Files.heights_of(_map), _map.cell_size], [[1, 2, 3, 4, 5, 6], Vector2.ONE])


func test_changed_comes_on_the_main_thread_and_may_read_the_map() -> void:
	var heard := []
	var listener := func() -> void: heard.append([_map.cell_size.x, _map.get_sample(0, 0), OS.get_thread_caller_id()])
	_map.changed.connect(listener)
	_map.cell_size = Vector2(2, 2)
	_map.cell_size = Vector2(2, 2)
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(_map.set_region.bind(Rect2i(0, 0, 1, 1), [9])))
	await frames(2)
	check_equal(heard, [[2, 1, OS.get_main_thread_id()], [2, 9, OS.get_main_thread_id()]])


func test_threads_read_while_the_map_is_edited() -> void:
	var sums := [0.0, 0.0, 0.0, 0.0]
	var read := func(index: int) -> void:
		for _turn in 5000:
			sums[index] += _map.get_sample(2, 1)
	var readers := WorkerThreadPool.add_group_task(read, sums.size(), -1, true)
	while not WorkerThreadPool.is_group_task_completed(readers):
		_map.cell_size = Vector2(randf_range(1, 2), 1)
		_map.set_region(Rect2i(1, 1, 2, 1), [randf(), 6])
	WorkerThreadPool.wait_for_group_task_completion(readers)
	check_equal(sums, [30000, 30000, 30000, 30000])
