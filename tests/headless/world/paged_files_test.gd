extends TestCase
## `.qland` files, and the jobs that write them.

const Worlds := preload("worlds.gd")
const Files := preload("../heightmap/files.gd")
const SIZE := Vector2i(520, 300)

var _map := Worlds.whole(SIZE)
var _path := Files.path_of("world.qland")


func test_a_job_writes_the_map_as_it_was_at_the_call() -> void:
	_map.cell_size = Vector2(0.1, 30)
	_map.set_region(Rect2i(256, 256, 2, 1), [NAN, 1e-40])
	var expected := Files.heights_of(_map).to_byte_array()
	var job := _map.save_paged(_path)
	_map.set_region(Rect2i(519, 299, 1, 1), [1000.0])
	check_equal(await job.finished, OK)
	check_equal([job.is_finished(), job.get_progress(), job.get_error(), job.wait()], [true, 1.0, OK, OK])
	for paged: CdlodHeightmap in [CdlodHeightmap.load_file(_path), load_on_a_thread(_path)]:
		check(Files.heights_of(paged).to_byte_array() == expected)
		check_equal(paged.cell_size, _map.cell_size)


func test_a_dropped_job_runs_on_and_a_precision_makes_the_file_smaller() -> void:
	var rough := CdlodHeightmap.from_noise(SIZE)
	check_equal(await rough.save_paged(_path).finished, OK)
	var exact := FileAccess.get_file_as_bytes(_path).size()
	check_equal(await rough.save_paged(_path, 0.05).finished, OK)
	check(FileAccess.get_file_as_bytes(_path).size() < exact / 3)
	var area := Rect2i(200, 200, 100, 100)
	check_near(CdlodHeightmap.load_file(_path).get_region(area), rough.get_region(area), 0.05)


func test_a_job_that_is_cancelled_or_fails_leaves_the_old_file() -> void:
	_map.save_paged(_path).wait()
	var before := FileAccess.get_file_as_bytes(_path)
	var job := CdlodHeightmap.from_endless_noise().cropped(Rect2i(0, 0, 60_000, 60_000)).save_paged(_path)
	check_equal([job.is_finished(), job.get_error()], [false, ERR_BUSY])
	job.cancel()
	check_equal([job.wait(), await job.finished], [ERR_SKIP, ERR_SKIP])

	var wrong := CdlodHeightmap.from_generator(SIZE, func(_first, _step, _count): return 1, Vector2.ONE)
	expect_error("The ground that is lost is a hole")
	expect_error("save_paged: cannot write")
	check_equal(wrong.save_paged(_path).wait(), ERR_FILE_CANT_READ)
	expect_error("save_paged: cannot write")
	check_equal(_map.save_paged(Files.path_of("no such folder/world.qland")).wait(), ERR_FILE_CANT_WRITE)
	check(FileAccess.get_file_as_bytes(_path) == before)


func test_a_map_saves_over_its_own_file_and_another_map_of_it_gives_one_error() -> void:
	var paged := Worlds.paged(_map, "world.qland")
	var other := CdlodHeightmap.load_file(_path)
	paged.memory_budget = 1
	paged.set_region(Rect2i(0, 0, 1, 1), [-5.0])
	check_equal(paged.save_paged(_path).wait(), OK)
	check(Files.heights_of(paged) == Files.heights_of(CdlodHeightmap.load_file(_path)))
	expect_error("was replaced while it was open")
	check(is_nan(other.get_sample(0, 0)) and is_nan(other.get_sample(400, 290)))


func test_a_bad_file_gives_one_error() -> void:
	_map.save_paged(_path).wait()
	var bytes := FileAccess.get_file_as_bytes(_path)
	var flipped := bytes.duplicate()
	flipped[8] += 1
	var files := {"cut off": bytes.slice(0, -1), "damaged in its header": flipped, "not a .qland": bytes.slice(1)}
	for fault: String in files:
		expect_error(fault)
		check_equal(CdlodHeightmap.load_file(Files.write("bad.qland", files[fault])), null)

	bytes[bytes.size() / 4] ^= 16
	expect_error("is damaged in page")
	var damaged := Files.heights_of(CdlodHeightmap.load_file(Files.write("bad.qland", bytes)))
	var expected := Files.heights_of(_map)
	var holes := 0
	for index in expected.size():
		holes += int(is_nan(damaged[index]))
		if not is_nan(damaged[index]) and damaged[index] != expected[index]:
			check(false, "wrong ground at %d" % index)
	check(holes > 0 and holes <= 256 * 256)


func test_options_crop_and_refine_a_paged_file() -> void:
	_map.save_paged(_path).wait()
	var part := CdlodHeightmap.load_file_with(_path, {crop = Rect2i(250, 7, 20, 30), refine = 4, roughness = 0.5})
	check(Files.heights_of(part) == Files.heights_of(_map.cropped(Rect2i(250, 7, 20, 30)).refined(4, 0.5)))


## The run's own end checks the rest: no crash, and nothing leaked.
func test_the_game_may_quit_during_a_generators_job() -> void:
	var job := Worlds.generated(Vector2i(700, 700)).save_paged(Files.path_of("at_exit.qland"))
	check(not job.is_finished())
