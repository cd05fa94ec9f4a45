# renderers: forward_plus, mobile, gl_compatibility
extends TestCase
## The shipped vertex shader's positions, read back bit for bit and compared with those of `build_meshes`.

const Stage := preload("stage.gd")
const ReadBack := preload("read_back.gd")
const TOLERANCE := 0.001

const BROKEN_MORPHS := {
	"no morph": ["float morph = cdlod_morph(vec2(start), square.z);", "float morph = 0.0;"],
	"the wrong diagonal": ["ivec2(-(grid.x & 1), grid.y & 1)", "-(grid & ivec2(1))"],
	"a morph 1% late": ["(sqrt(least) - range.x)", "(0.99 * sqrt(least) - range.x)"],
}


func test_a_rough_odd_map_with_a_cliff() -> void:
	var stage := _rough_stage()
	for eye: Vector3 in [Vector3(-3.3, 4.0, 5.1), Vector3(60.0, 47.0, 12.0), Vector3(20.0, 70.0, -40.0)]:
		check_near(await ReadBack.worst_error(stage, eye), 0.0, TOLERANCE, "from %s" % eye)


func test_the_defaults_across_texture_tiles() -> void:
	var stage := Stage.new(self, CdlodHeightmap.from_noise(Vector2i(600, 20), 3))
	var eye := Vector3(100.5, 0.0, 0.25)
	eye.y = stage.terrain.get_height(eye) + 2.0
	check_near(await ReadBack.worst_error(stage, eye), 0.0, TOLERANCE)


func test_origins_ranges_and_heights_that_half_floats_cannot_hold() -> void:
	var map := Stage.map_of(Vector2i(16385, 3), func(x: int, z: int) -> float: return 70000.0 + (x * 7 + z) % 5)
	var stage := Stage.new(self, map)
	stage.terrain.patch_size = 2
	stage.terrain.detail_range = 9.0
	# Heights of 70,000 are 0.008 apart, and a far morph may slide a vertex by thousands of cells.
	check_near(await ReadBack.worst_error(stage, Vector3(4109.3, 70003.0, 0.0)), 0.0, 0.02)
	check(stage.terrain.select(Vector3(0.0, 140000.0, 0.0))[0].morph_range.y > 70000.0)
	check_near(await ReadBack.worst_error(stage, Vector3(0.0, 140000.0, 0.0)), 0.0, 0.02)


func test_the_comparison_fails_when_the_morph_is_broken() -> void:
	var stage := _rough_stage()
	for fault: String in BROKEN_MORPHS:
		var error := await ReadBack.worst_error(stage, Vector3(-3.3, 4.0, 5.1), BROKEN_MORPHS[fault])
		check(error > 10.0 * TOLERANCE and error < 100.0, "%s is %s off" % [fault, error])


func _rough_stage() -> Stage:
	var height_at := func(x: int, z: int) -> float: return (x * 37 + z * z * 11) % 13 * 0.2 + (30.0 if x > 60 else 0.0)
	var map := Stage.map_of(Vector2i(100, 38), height_at)
	map.cell_size = Vector2(1.5, 0.75)
	var stage := Stage.new(self, map)
	stage.terrain.height_scale = 1.25
	stage.terrain.patch_size = 4
	stage.terrain.detail_range = 0.0
	return stage
