# renderers: forward_plus, mobile, gl_compatibility
extends TestCase
## The shipped vertex shader's positions, read back bit for bit and compared with those of `build_meshes`.

const Stage := preload("stage.gd")
const BLOCK := 6
const SLOTS_A_ROW := 64
const TOLERANCE := 0.001

## Draws each vertex as a block of pixels in a slot of its own. Pixel `n` holds bit `n` of x, y and z, as black
## or white, which no renderer's tone mapping or buffer format can blur.
const READ_BACK := """
render_mode unshaded, skip_vertex_transform;
uniform int side;
uniform vec2 picture_size;
varying flat vec3 placed;
void vertex() {
	int slot = (INSTANCE_ID * side + int(VERTEX.z)) * side + int(VERTEX.x);
	cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
	placed = VERTEX;
	vec2 pixel = (vec2(ivec2(slot % 64, slot / 64)) + 0.5) * 6.0 - picture_size / 2.0;
	VERTEX = vec3(pixel.x, -pixel.y, -10.0);
	POINT_SIZE = 6.0;
}
void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy) % 6;
	ALBEDO = vec3((floatBitsToUint(placed) >> uint(min(pixel.y * 6 + pixel.x, 31))) & uvec3(1u));
}
"""

const BROKEN_MORPHS := {
	"no morph": ["float morph = cdlod_morph(vec2(start), square.z);", "float morph = 0.0;"],
	"the wrong diagonal": ["ivec2(-(grid.x & 1), grid.y & 1)", "-(grid & ivec2(1))"],
	"a morph 1% late": ["(sqrt(least) - range.x)", "(0.99 * sqrt(least) - range.x)"],
}


func test_a_rough_odd_map_with_a_cliff() -> void:
	var stage := _rough_stage()
	for eye: Vector3 in [Vector3(-3.3, 4.0, 5.1), Vector3(60.0, 47.0, 12.0), Vector3(20.0, 70.0, -40.0)]:
		check_near(await _worst_error(stage, eye), 0.0, TOLERANCE, "from %s" % eye)


func test_the_defaults_across_texture_tiles() -> void:
	var stage := Stage.new(self, CdlodHeightmap.from_noise(Vector2i(600, 20), 3))
	var eye := Vector3(100.5, 0.0, 0.25)
	eye.y = stage.terrain.get_height(eye) + 2.0
	check_near(await _worst_error(stage, eye), 0.0, TOLERANCE)


func test_origins_ranges_and_heights_that_half_floats_cannot_hold() -> void:
	var map := Stage.map_of(Vector2i(16385, 3), func(x: int, z: int) -> float: return 70000.0 + (x * 7 + z) % 5)
	var stage := Stage.new(self, map)
	stage.terrain.patch_size = 2
	stage.terrain.detail_range = 9.0
	# Heights of 70,000 are 0.008 apart, and a far morph may slide a vertex by thousands of cells.
	check_near(await _worst_error(stage, Vector3(4109.3, 70003.0, 0.0)), 0.0, 0.02)
	check(stage.terrain.select(Vector3(0.0, 140000.0, 0.0))[0].morph_range.y > 70000.0)
	check_near(await _worst_error(stage, Vector3(0.0, 140000.0, 0.0)), 0.0, 0.02)


func test_the_comparison_fails_when_the_morph_is_broken() -> void:
	var stage := _rough_stage()
	for fault: String in BROKEN_MORPHS:
		var error := await _worst_error(stage, Vector3(-3.3, 4.0, 5.1), BROKEN_MORPHS[fault])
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


## How far the shader's vertices lie from the meshes', at worst.
func _worst_error(stage: Stage, eye: Vector3, mutation := []) -> float:
	var terrain := stage.terrain
	var patches := terrain.select(eye)
	var meshes := terrain.build_meshes(eye)
	var side := terrain.patch_size + 1
	var rows := ceili(patches.size() * side * side / float(SLOTS_A_ROW))

	stage.size = Vector2i(SLOTS_A_ROW, rows + rows % 2) * BLOCK
	stage.look_down(stage.size.y, Vector3(0.0, terrain.get_height(Vector3.ZERO) + 100.0, 0.0))
	terrain.viewers = [stage.add_target(eye)]
	if mutation or not terrain.material.get_shader_parameter("side"):
		terrain.material = Stage.material_of(READ_BACK, mutation)
	terrain.material.set_shader_parameter("side", side)
	terrain.material.set_shader_parameter("picture_size", Vector2(stage.size))
	var image: Image = await stage.picture()

	var worst := 0.0
	for index in patches.size():
		var expected: PackedVector3Array = meshes[index].surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
		# At the map's far edges a mesh leaves out the columns and rows that have no width.
		var quad_width := terrain.heightmap.cell_size.x * (1 << patches[index].level)
		var columns := 2 * ceili(patches[index].rect.size.x / quad_width / 2.0) + 1
		for vertex in expected.size():
			var slot := (index * side + floori(vertex / float(columns))) * side + vertex % columns
			var error := _position_in(image, slot).distance_to(expected[vertex])
			worst = INF if is_nan(error) else maxf(worst, error)
	return worst


func _position_in(image: Image, slot: int) -> Vector3:
	var corner := Vector2i(slot % SLOTS_A_ROW, floori(slot / float(SLOTS_A_ROW))) * BLOCK
	var bits := PackedInt32Array([0, 0, 0])
	for bit in 32:
		var pixel := image.get_pixel(corner.x + bit % BLOCK, corner.y + floori(bit / float(BLOCK)))
		for axis in 3:
			bits[axis] |= int(pixel[axis] > 0.5) << bit
	var floats := bits.to_byte_array().to_float32_array()
	return Vector3(floats[0], floats[1], floats[2])
