# renderers: forward_plus, mobile, gl_compatibility
extends TestCase
## Camera sweeps over green ground with a red floor under it. Any red pixel was seen through the ground.

const Stage := preload("stage.gd")
const PICTURE := Vector2i(128, 96)
const NO_MORPH := ["float morph = cdlod_morph(vec2(start), square.z);", "float morph = 0.0;"]
const MORPH_BY_PATCH := ["cdlod_morph(vec2(start), square.z)", "cdlod_morph(vec2(square.xy), square.z)"]


func test_no_pixel_shows_through_a_1000_m_step() -> void:
	var stage := _stepped_stage()
	check_equal(await _sweep(stage), 0, "at the defaults")
	stage.terrain.patch_size = 4
	stage.terrain.detail_range = 0.0
	check_equal(await _sweep(stage), 0, "at the least safe range")


func test_no_pixel_shows_far_from_the_origin_and_turned() -> void:
	var stage := _stepped_stage()
	stage.terrain.patch_size = 8
	stage.terrain.detail_range = 0.0
	stage.terrain.rotation.y = 0.7
	for place: Vector3 in [Vector3(100000.0, 0.0, 100000.0), Vector3.ZERO]:
		stage.terrain.position = place
		check_equal(await _sweep(stage, 6), 0, "at %s" % place)


func test_no_pixel_shows_between_several_viewers() -> void:
	var stage := _stepped_stage()
	stage.terrain.patch_size = 4
	stage.terrain.detail_range = 0.0
	var corner := stage.add_target(Vector3(-110.0, 3.0, -110.0))
	stage.terrain.viewers = [stage.camera, corner, stage.add_target(Vector3(-40.0, 5.0, 20.0))]
	check_equal(await _sweep(stage, 6), 0)


func test_the_sweep_fails_when_the_morph_is_broken() -> void:
	var stage := _stepped_stage()
	stage.terrain.patch_size = 4
	stage.terrain.detail_range = 0.0
	for mutation: Array in [NO_MORPH, MORPH_BY_PATCH]:
		stage.terrain.material = Stage.material_of(Stage.PLAIN_CODE, mutation)
		check(await _sweep(stage, 6) > 20, mutation[1])


## Rough ground with a slanting step, so that it crosses patches at every offset.
func _stepped_stage() -> Stage:
	var height_at := func(x: int, z: int) -> float:
		return (x * x * 3 + z * 17) % 7 * 0.5 + 1000.0 * int(x * 4 + z > 700)
	var stage := Stage.new(self, Stage.map_of(Vector2i(257, 257), height_at), PICTURE)
	var red := StandardMaterial3D.new()
	red.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	red.albedo_color = Color.RED
	var under := MeshInstance3D.new()
	under.mesh = PlaneMesh.new()
	under.mesh.size = Vector2(254.0, 254.0)
	under.material_override = red
	under.position.y = -0.5
	stage.terrain.add_child(under)
	stage.camera.near = 0.5
	return stage


## Circles over the low ground and the high, at several altitudes, and counts the red pixels.
func _sweep(stage: Stage, steps := 12) -> int:
	var through := 0
	var ground := 0
	for step in steps:
		var place := Vector2.from_angle(TAU * step / steps) * 70.0
		var eye := Vector3(place.x, 0.0, place.y)
		eye.y = stage.terrain.get_height(stage.terrain.to_global(eye)) + [9.0, 30.0, 80.0][step % 3]
		var aim := Basis.from_euler(Vector3(-0.55 - 0.3 * (step % 3), 2.4 * step, 0.0))
		stage.camera.global_transform = stage.terrain.global_transform * Transform3D(aim, eye)
		var image: Image = await stage.picture()
		through += Stage.count(image, Color.RED)
		ground += Stage.count(image, Color.GREEN)
	check(ground > steps * PICTURE.x * PICTURE.y * 0.4, "the sweep sees the ground")
	return through
