## Maps of every kind, for the tests of worlds.

const Files := preload("../heightmap/files.gd")


## Eighths of a metre, from 0 to 44, which the GPU holds to the bit.
static func height_at(x: int, z: int) -> float:
	return absi(x % 160 - 80) * 0.25 + absi(z % 180 - 90) * 0.25 + (x * x * 3 + z * 17) % 7 * 0.125


static func generate(first: Vector2i, step: int, count: Vector2i) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	for z in count.y:
		for x in count.x:
			heights.append(height_at(first.x + step * x, first.y + step * z))
	return heights


static func generated(size: Vector2i) -> CdlodHeightmap:
	return CdlodHeightmap.from_generator(size, generate, Vector2(0, 44))


static func whole(size: Vector2i) -> CdlodHeightmap:
	return CdlodHeightmap.from_heights(size, generate(Vector2i.ZERO, 1, size))


static func paged(map: CdlodHeightmap, file_name: String) -> CdlodHeightmap:
	var path := Files.path_of(file_name)
	return CdlodHeightmap.load_file(path) if map.save_paged(path).wait() == OK else null


## The kinds that can be saved, each at least 300 samples a side.
static func saveable_kinds() -> Dictionary:
	var plain := whole(Vector2i(330, 310))
	return {
		paged = paged(plain, "kind.qland"),
		endless = CdlodHeightmap.from_endless_noise(-(1 << 62) - 3),
		refined = plain.refined(4, 0.7, 9),
		cropped = plain.cropped(Rect2i(3, 5, 301, 302)),
		chain = CdlodHeightmap.from_endless_noise().cropped(Rect2i(9_000_001, 77, 200, 200)).refined(2),
	}


static func bytes_of(map: CdlodHeightmap, rect := Rect2i(240, 240, 40, 40)) -> PackedByteArray:
	return map.get_region(rect).to_byte_array()


static func reopened(resource: Resource, file_name: String) -> Resource:
	ResourceSaver.save(resource, Files.path_of(file_name))
	return ResourceLoader.load(Files.path_of(file_name), "", ResourceLoader.CACHE_MODE_IGNORE)
