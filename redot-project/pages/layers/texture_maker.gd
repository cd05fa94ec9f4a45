extends SubViewport
## Draws one kind of ground in the next frame, and gives a layer its textures. A game would load downloaded ones.

enum Kind { GRASS, EARTH, SCREE, ROCK, SNOW, COBBLES }

const SHADER := preload("textures.gdshader")
const SIDE := 512
## How deep each kind's heights are, in pixels.
const DEPTHS: Array[float] = [1.5, 7.0, 12.0, 26.0, 14.0, 9.0]

var _layer: CdlodLayer
var _kind: Kind


func _init(layer: CdlodLayer, kind: Kind) -> void:
	_layer = layer
	_kind = kind
	size = Vector2i(2 * SIDE, SIDE)
	disable_3d = true
	render_target_update_mode = UPDATE_ONCE
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter("kind", kind)
	var canvas := ColorRect.new()
	canvas.size = size
	canvas.material = material
	add_child(canvas)


func _ready() -> void:
	await RenderingServer.frame_post_draw
	var both := get_texture().get_image()
	var heights := both.get_region(Rect2i(SIDE, 0, SIDE, SIDE))
	var normals: Image = heights.duplicate()
	normals.bump_map_to_normal_map(DEPTHS[_kind])
	_layer.albedo_texture = ImageTexture.create_from_image(both.get_region(Rect2i(0, 0, SIDE, SIDE)))
	_layer.normal_texture = ImageTexture.create_from_image(normals)
	_layer.height_texture = ImageTexture.create_from_image(heights)
	queue_free()
