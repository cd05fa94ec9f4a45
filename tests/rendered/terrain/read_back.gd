## Reads the positions that the shipped vertex shader gives, bit for bit.

const Stage := preload("stage.gd")
const BLOCK := 6
const SLOTS_A_ROW := 64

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


## How far the shader's vertices lie from the meshes', at worst, once their pages have come.
static func worst_error(stage: Stage, eye: Vector3, mutation := []) -> float:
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
	await TestCase.until_loaded(terrain)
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


static func _position_in(image: Image, slot: int) -> Vector3:
	var corner := Vector2i(slot % SLOTS_A_ROW, floori(slot / float(SLOTS_A_ROW))) * BLOCK
	var bits := PackedInt32Array([0, 0, 0])
	for bit in 32:
		var pixel := image.get_pixel(corner.x + bit % BLOCK, corner.y + floori(bit / float(BLOCK)))
		for axis in 3:
			bits[axis] |= int(pixel[axis] > 0.5) << bit
	var floats := bits.to_byte_array().to_float32_array()
	return Vector3(floats[0], floats[1], floats[2])
