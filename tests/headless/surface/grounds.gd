extends RefCounted
## Maps and terrains for the surface tests.


## A map whose sample (x, z) is `height_at.call(x, z)`.
static func map_of(size: Vector2i, height_at: Callable, cell_size := Vector2.ONE) -> CdlodHeightmap:
	var heights := PackedFloat32Array()
	for z in size.y:
		for x in size.x:
			heights.append(height_at.call(x, z))
	var map := CdlodHeightmap.from_heights(size, heights)
	map.cell_size = cell_size
	return map


static func flat(side: int, height := 0.0) -> CdlodHeightmap:
	return CdlodHeightmap.from_heights(Vector2i(side, side), filled(side * side, height))


static func hills(size: Vector2i, cell_size := Vector2.ONE) -> CdlodHeightmap:
	return map_of(size, func(x, z): return 4.0 * sin(x * 0.21) * cos(z * 0.17) + 0.3 * sin(x * z), cell_size)


static func filled(count: int, height: float) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	heights.resize(count)
	heights.fill(height)
	return heights


static func add_terrain(parent: Node, map: CdlodHeightmap, place := Transform3D.IDENTITY) -> CdlodTerrain:
	var terrain := CdlodTerrain.new()
	terrain.heightmap = map
	terrain.transform = place
	parent.add_child(terrain)
	return terrain


## Moved, turned, and scaled unevenly.
static func odd_place() -> Transform3D:
	return Transform3D(Basis(Vector3.UP, 0.8) * Basis.from_scale(Vector3(1.3, 0.8, 0.9)), Vector3(31, -7, -12))


## The global position of a column and a row, at an unscaled height.
static func place_of(terrain: CdlodTerrain, point: Vector2, height := 0.0) -> Vector3:
	var map := terrain.heightmap
	var level := (point - Vector2(map.get_size() - Vector2i.ONE) / 2.0) * map.cell_size
	return terrain.to_global(Vector3(level.x, height * terrain.height_scale, level.y))


## Global points over the map, the same on every run.
static func scatter(terrain: CdlodTerrain, count: int) -> PackedVector3Array:
	var random := RandomNumberGenerator.new()
	random.seed = count
	var cells := Vector2(terrain.heightmap.get_size() - Vector2i.ONE)
	var points := PackedVector3Array()
	for _point in count:
		points.append(place_of(terrain, Vector2(random.randf(), random.randf()) * cells))
	return points


## What physics finds straight down through `point`, from 50 m over it.
static func probe(node: Node, point: Vector3, mask := -1) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 50, point + Vector3.DOWN * 50, mask)
	return node.get_viewport().find_world_3d().direct_space_state.intersect_ray(query)


## The height that physics finds, or NAN.
static func solid_height(node: Node, point: Vector3) -> float:
	return probe(node, point).get("position", Vector3.ONE * NAN).y


static func add_ball(parent: Node, position: Vector3, radius := 0.5) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = radius
	ball.add_child(shape)
	ball.position = position
	parent.add_child(ball)
	return ball
