# renderers: forward_plus, mobile, gl_compatibility
# timeout: 300
extends TestCase
## The picture while pages are missing: a slow source, the least budgets, and a floating origin.

const Stage := preload("stage.gd")
const ReadBack := preload("read_back.gd")
const PICTURE := Vector2i(96, 72)
const SIZE := Vector2i(2000, 1700)
## A vertex's height then depends on the patch that asks.
const HEIGHT_BY_PATCH := [
	"vec3 ground = _cdlod_ground(start);", "vec3 ground = _cdlod_ground(start) + float(square.z);"
]


## Rough ground with a step of 300 m. Workers get an answer only while the test lets them.
class SlowGround:
	var is_held := false
	var _rows := {}
	var _mutex := Mutex.new()

	func heights(first: Vector2i, step: int, count: Vector2i) -> PackedFloat32Array:
		while is_held and OS.get_thread_caller_id() != OS.get_main_thread_id():
			OS.delay_msec(1)
		var answer := PackedFloat32Array()
		_mutex.lock()
		for z in range(first.y, first.y + step * count.y, step):
			var key := Vector4i(first.x, step, count.x, z % 7 + 7 * int(z > 901))
			if key not in _rows:
				var columns := range(first.x, first.x + step * count.x, step)
				_rows[key] = columns.map(
					func(x: int) -> float: return (x * x * 3 + z * 17) % 7 * 0.5 + 300 * int(z > 901)
				)
			answer.append_array(_rows[key])
		_mutex.unlock()
		return answer


var _ground := SlowGround.new()
var _stage: Stage


func _ready() -> void:
	var map := CdlodHeightmap.from_generator(SIZE, _ground.heights, Vector2(0, 304))
	map.memory_budget = 1
	_stage = Stage.new(self, map, PICTURE)
	_stage.terrain.texture_budget = 1
	_stage.terrain.patch_size = 4
	_stage.terrain.detail_range = 0.0
	_stage.camera.near = 0.5
	_stage.camera.fov = 55.0


func test_no_pixel_shows_through_and_a_teleport_shows_coarse_ground() -> void:
	check_equal(await _sweep(4), 0)


func test_the_sweep_fails_when_patches_disagree() -> void:
	_stage.terrain.material = Stage.material_of(Stage.PLAIN_CODE, HEIGHT_BY_PATCH)
	check(await _sweep(1) > 0)


func test_vertices_are_those_of_build_meshes_once_loading_has_finished() -> void:
	_stage.terrain.patch_size = 2
	for eye: Vector3 in [Vector3(24.3, 5.0, 50.1), Vector3(999.0, 305.0, 849.0)]:
		check_near(await ReadBack.worst_error(_stage, eye), 0.0, 0.001, "from %s" % eye)


func test_loading_is_announced_and_keeps_to_the_budget() -> void:
	var terrain := _stage.terrain
	terrain.texture_budget = 12
	terrain.heightmap.memory_budget = 64
	_stage.look_down(20.0, Vector3(-900.0, 400.0, -700.0))
	check(terrain.is_loading())
	await terrain.loading_finished
	var before: int = terrain.get_stats().uploaded_bytes
	await frames(3)
	check_equal([terrain.is_loading(), terrain.get_stats().uploaded_bytes], [false, before])
	check(terrain.get_stats().texture_bytes <= (12 << 20) + 65536)
	terrain.heightmap.set_region(Rect2i(90, 140, 20, 20), Stage.filled(400, NAN))
	terrain.material = null
	check(Stage.count(await _stage.picture()) > 0.7 * PICTURE.y * PICTURE.y, "a hole opens in the next frame")


func test_the_picture_stands_still_when_the_origin_floats_millions_of_cells_out() -> void:
	var terrain := _stage.terrain
	terrain.heightmap = CdlodHeightmap.from_generator(Vector2i.ONE * 16_777_217, _ground.heights, Vector2(0, 304))
	terrain.material = null
	terrain.origin_cell = Vector2i(8_000_000, -8_388_000)
	_stage.add_sun(Vector3(1.0, -0.6, 0.3))
	_stage.environment.ambient_light_color = Color.DIM_GRAY
	_stage.camera.look_at_from_position(Vector3(0.3, 12.0, 0.4), Vector3(9.0, 0.0, -9.0))
	await terrain.loading_finished
	var before: Image = await _stage.picture()
	terrain.origin_cell += Vector2i(37, -101)
	var moved: Image = await _stage.picture()
	_stage.camera.position -= Vector3(37.0, 0.0, -101.0)
	await until_loaded(terrain)
	var after: Image = await _stage.picture()
	check(before.compute_image_metrics(moved, false).mean > 3.0, "sliding the map alone shows")
	check_near(before.compute_image_metrics(after, false).mean, 0.0, 0.3)


## Jumps about, looking down so steeply that the map fills the view, and counts the background's pixels in every frame.
func _sweep(jumps: int) -> int:
	var through := 0
	var coarse_frames := 0
	for jump in jumps:
		_ground.is_held = true
		var place := Vector2(400.0 * sin(jump * 2.0), [52.0, 400.0, 52.0, 250.0][jump])
		var aim := Basis.from_euler(Vector3(-1.25, 2.4 * jump, 0.0))
		_stage.camera.transform = Transform3D(aim, Vector3(place.x, 312.0, place.y))
		for frame in 2000:
			through += Stage.count(await _stage.picture())
			_ground.is_held = frame < 3 or frame % 4 != 0
			if not _stage.terrain.is_loading():
				break
			coarse_frames += 1
	_ground.is_held = false
	check(coarse_frames > 16 and not _stage.terrain.is_loading(), "%d frames" % coarse_frames)
	return through
