extends RefCounted
## A mesh in the making.

## The UV of a corner that takes nothing from the picture of leaves.
const SOLID := Vector2(-1.0, 0.0)

var random := RandomNumberGenerator.new()
var _tool := SurfaceTool.new()
var _count := 0


func _init() -> void:
	random.seed = 1
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)


## Adds a vertex, and returns its index.
func corner(position: Vector3, normal: Vector3, color: Color, uv := SOLID) -> int:
	_tool.set_normal(normal.normalized())
	_tool.set_color(Color(color.srgb_to_linear(), 1.0))
	_tool.set_uv(uv)
	_tool.add_vertex(position)
	_count += 1
	return _count - 1


## Joins corners that zigzag from one side of a ribbon to the other.
func strip(corners: Array[int]) -> void:
	for first: int in corners.size() - 2:
		for step: int in [0, 1 + first % 2, 2 - first % 2]:
			_tool.add_index(corners[first + step])


## A trunk or a bough, which narrows from the first of `radii` to the second.
func limb(from: Vector3, to: Vector3, radii: Vector2, sides: int, color: Color) -> void:
	var axis := (to - from).normalized()
	var corners: Array[int] = []
	for side: int in sides + 1:
		var outward := axis.cross(Vector3.BACK).normalized().rotated(axis, TAU * side / sides)
		corners.append(corner(from + outward * radii.x, outward, color))
		corners.append(corner(to + outward * radii.y, outward, color))
	strip(corners)


## A cone with a ragged rim, which is a tier of branches seen from afar.
func cone(tip: Vector3, rim_height: float, radius: float, sides: int, color: Color) -> void:
	var top := corner(tip, Vector3.UP, color)
	var turn := random.randf() * TAU
	var rim: Array[int] = []
	for side: int in sides:
		var outward := Vector3.RIGHT.rotated(Vector3.UP, turn + TAU * side / sides)
		var place := Vector3(tip.x, rim_height, tip.z) + (outward + 0.3 * jitter()) * radius
		rim.append(corner(place, outward + Vector3.UP * 0.45, color.darkened(0.2)))
	for side: int in sides:
		strip([top, rim[side], rim[side - 1]])


## A random point in a ball of radius 1.
func jitter() -> Vector3:
	return Vector3(random.randfn(), random.randfn(), random.randfn()).normalized() * sqrt(random.randf())


func finish(material: Material) -> ArrayMesh:
	_tool.set_material(material)
	return _tool.commit()
