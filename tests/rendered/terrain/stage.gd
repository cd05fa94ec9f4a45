extends SubViewport
## A small world of its own, with one terrain and one camera, and the tools to judge its pictures.

const INCLUDE_PATH := "res://addons/quadland/shaders/cdlod.gdshaderinc"
const BACKGROUND := Color.MAGENTA
const PLAIN_CODE := """
render_mode unshaded;
uniform vec3 color = vec3(0.0, 1.0, 0.0);
void vertex() { cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV); }
void fragment() { ALBEDO = color; }
"""

var terrain := CdlodTerrain.new()
var camera := Camera3D.new()
var environment := Environment.new()


func _init(test: Node, map: CdlodHeightmap, picture_size := Vector2i(64, 64)) -> void:
	size = picture_size
	own_world_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKGROUND
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment = environment
	camera.far = 20000.0
	terrain.collision_enabled = false
	terrain.heightmap = map
	terrain.material = material_of(PLAIN_CODE)
	add_child(terrain)
	add_child(camera)
	test.add_child(self)


## A material of the shipped include and `code`. `mutation` is a piece of the include, and what to put in its place.
static func material_of(code: String, mutation := []) -> ShaderMaterial:
	var include := '#include "%s"' % INCLUDE_PATH
	if mutation:
		include = FileAccess.get_file_as_string(INCLUDE_PATH)
		assert(mutation[0] in include, "The include no longer holds the code to break")
		include = include.replace(mutation[0], mutation[1])
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n%s\n%s" % [include, code]
	return material


## A map whose heights are `height_at.call(x, z)`.
static func map_of(map_size: Vector2i, height_at: Callable) -> CdlodHeightmap:
	var heights := PackedFloat32Array()
	for z in map_size.y:
		for x in map_size.x:
			heights.append(height_at.call(x, z))
	return CdlodHeightmap.from_heights(map_size, heights)


static func flat_map(side: int, height := 0.0) -> CdlodHeightmap:
	return CdlodHeightmap.from_heights(Vector2i(side, side), filled(side * side, height))


static func filled(count: int, height: float) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	heights.resize(count)
	heights.fill(height)
	return heights


## How many pixels are within a quarter of the colour in every channel.
static func count(image: Image, color := BACKGROUND) -> int:
	image.convert(Image.FORMAT_RGB8)
	var bytes := image.get_data()
	var found := 0
	for at in range(0, bytes.size(), 3):
		if absi(bytes[at] - color.r8) < 64 and absi(bytes[at + 1] - color.g8) < 64:
			found += int(absi(bytes[at + 2] - color.b8) < 64)
	return found


## Looks straight down on a square of `width`, with north at the top.
func look_down(width: float, eye := Vector3(0.0, 50.0, 0.0)) -> void:
	camera.set_orthogonal(width, 0.05, 20000.0)
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), eye)


## A viewer that is no camera.
func add_target(place: Vector3) -> Node3D:
	var target := Node3D.new()
	target.position = place
	add_child(target)
	return target


func add_sun(direction: Vector3) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(direction, Vector3.BACK if direction.x != 0.0 else Vector3.RIGHT)
	add_child(sun)
	return sun


## A sky, and a sun with shadows at a pitch and a heading in degrees.
func add_daylight(angles: Vector2) -> DirectionalLight3D:
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_BG
	var sun := add_sun(Vector3.DOWN)
	sun.rotation_degrees = Vector3(angles.x, angles.y, 0.0)
	sun.shadow_enabled = true
	return sun


## The very next frame.
func picture() -> Image:
	await RenderingServer.frame_post_draw
	return get_texture().get_image()


## The colour in which the next frame shows a global point.
func color_at(point: Vector3) -> Color:
	return (await picture()).get_pixelv(camera.unproject_position(point))
