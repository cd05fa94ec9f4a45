extends RefCounted
## One dimension's types behind common names, so that each test runs in 2D and in 3D. The plane is z = 0.

var is_3d: bool
var index_class: String
var rng := RandomNumberGenerator.new()


func _init(three_dimensional: bool) -> void:
	is_3d = three_dimensional
	index_class = "SpatialIndex3D" if is_3d else "SpatialIndex2D"
	rng.seed = 1


func new_index() -> RefCounted:
	return ClassDB.instantiate(index_class)


func new_node() -> Node:
	return ClassDB.instantiate("Node3D" if is_3d else "Node2D")


func at(x: float, y: float, z := 0.0) -> Variant:
	if is_3d:
		return Vector3(x, y, z)
	return Vector2(x, y)


## In 3D the box reaches one unit to each side of the plane.
func box(x: float, y: float, width: float, height: float) -> Variant:
	if is_3d:
		return AABB(Vector3(x, y, -1.0), Vector3(width, height, 2.0))
	return Rect2(x, y, width, height)


## A turn about the z axis, at a point.
func pose(angle: float, x: float, y: float) -> Variant:
	if is_3d:
		return Transform3D(Basis(Vector3.BACK, angle), Vector3(x, y, 0.0))
	return Transform2D(angle, Vector2(x, y))


## One of the engine's shapes, by its class in 2D and in 3D.
func shape(class_2d: String, class_3d: String, properties := {}) -> Resource:
	var resource: Resource = ClassDB.instantiate(class_3d if is_3d else class_2d)
	for property in properties:
		resource.set(property, properties[property])
	return resource


func block(width: float, height: float) -> Resource:
	return shape("RectangleShape2D", "BoxShape3D", {"size": at(width, height, 2.0)})


func pack(points: Array) -> Variant:
	if is_3d:
		return PackedVector3Array(points)
	return PackedVector2Array(points)


func random_point(reach: float) -> Variant:
	return at(rng.randf_range(-reach, reach), rng.randf_range(-reach, reach), rng.randf_range(-reach, reach))


func random_points(count: int, reach: float) -> Variant:
	return pack(range(count).map(func(_i): return random_point(reach)))


## Balls of radius 1 at x = 10, 20, 30 and so on, with the ids 0, 1, 2 and so on.
func row(count: int) -> RefCounted:
	var index := new_index()
	index.set_balls(pack(range(count).map(func(i): return at(10.0 * (i + 1), 0.0))), [1.0])
	return index


func drain(iterator: Variant) -> Array:
	var items := []
	for item in iterator:
		items.append(item)
	return items


func hit_ids(iterator: Variant) -> Array:
	return drain(iterator).map(func(hit): return hit.id)


func sorted(ids: Variant) -> Array:
	var list := Array(ids)
	list.sort()
	return list
