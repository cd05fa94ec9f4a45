extends StaticBody2D
## Hills of layered soil. The picture and the collision shapes are kept in chunks, and a dig renews only those near it.

enum { AIR, GRASS, SOIL, CLAY, STONE }

const PALETTE: PackedColorArray = [
	Color(0.07, 0.09, 0.15), Color.OLIVE_DRAB, Color(0.5, 0.3, 0.13), Color(0.38, 0.2, 0.12), Color(0.3, 0.3, 0.34)
]
const AREA := Rect2(0, 0, 1280, 720)
const CHUNK := 80
## The side of the smallest cells, which are each one pixel of the picture.
const GRAIN := 2.5

var tree := QuadTree.new()

var _picture := Image.create(int(AREA.size.x / GRAIN), int(AREA.size.y / GRAIN), false, Image.FORMAT_RGBA8)
var _texture := ImageTexture.create_from_image(_picture)
## The shape of each chunk, by its Rect2.
var _outlines := {}
var _stale_chunks := {}


func _ready() -> void:
	tree.root = QuadTreeQuadrant.new()
	tree.root.span = AREA.size.x / 2.0
	tree.root.center = Vector2.ONE * tree.root.span
	tree.maximum_depth = 9
	_lay_soil()
	for y: int in range(0, AREA.size.y, CHUNK):
		for x: int in range(0, AREA.size.x, CHUNK):
			var collider := CollisionShape2D.new()
			collider.shape = ConcavePolygonShape2D.new()
			add_child(collider)
			_outlines[Rect2(x, y, CHUNK, CHUNK)] = collider.shape
	_stale_chunks = _outlines.duplicate()


func _physics_process(_delta: float) -> void:
	if _stale_chunks.is_empty():
		return
	var pixels := Vector2i(Vector2.ONE * CHUNK / GRAIN)
	for chunk: Rect2 in _stale_chunks:
		_outlines[chunk].segments = tree.gen_outline(chunk)
		_picture.blit_rect(tree.to_image(chunk, pixels, PALETTE), Rect2i(Vector2i.ZERO, pixels), chunk.position / GRAIN)
	_stale_chunks.clear()
	_texture.update(_picture)


func _draw() -> void:
	draw_texture_rect(_texture, AREA, false)


func dig(center: Vector2, radius: float) -> void:
	tree.fill_ball(center, radius, AIR)
	# A dig also lays bare the cells just beyond it.
	var changed := Rect2(center, Vector2.ZERO).grow(radius + GRAIN)
	for chunk: Rect2 in _outlines:
		if chunk.intersects(changed):
			_stale_chunks[chunk] = true


func _lay_soil() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.003
	noise.fractal_octaves = 2
	for layer: Vector3i in [
		Vector3i(GRASS, 210, 0), Vector3i(SOIL, 222, 0), Vector3i(CLAY, 390, 300), Vector3i(STONE, 560, 900)
	]:
		var corners := PackedVector2Array([AREA.end, Vector2(0, AREA.end.y)])
		for x: int in range(0, AREA.size.x + 1, 10):
			corners.append(Vector2(x, layer.y + 70.0 * noise.get_noise_2d(x, layer.z)))
		tree.fill_polygon(corners, layer.x)
	for cave: Vector3 in [Vector3(170, 520, 60), Vector3(240, 550, 45), Vector3(960, 340, 50), Vector3(1120, 590, 55)]:
		tree.fill_ball(Vector2(cave.x, cave.y), cave.z, AIR)
	for boulder: Vector3 in [Vector3(620, 300, 30), Vector3(430, 470, 40), Vector3(1170, 330, 35)]:
		tree.fill_ball(Vector2(boulder.x, boulder.y), boulder.z, STONE)
