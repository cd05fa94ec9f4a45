## Writes the small files that the heightmap tests read.

const FOLDER := "user://heightmap_tests"


static func path_of(file_name: String) -> String:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	return FOLDER.path_join(file_name)


static func write(file_name: String, bytes: PackedByteArray) -> String:
	FileAccess.open(path_of(file_name), FileAccess.WRITE).store_buffer(bytes)
	return path_of(file_name)


static func heights_of(map: CdlodHeightmap) -> PackedFloat32Array:
	return map.get_region(Rect2i(Vector2i.ZERO, map.get_size()))


static func words(values: Array, big_endian := false) -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = big_endian
	for value: int in values:
		stream.put_u16(value & 0xffff)
	return stream.data_array


## A 16-bit grey PNG, which the engine cannot write.
static func png16(rows: Array, with_gamma := false) -> PackedByteArray:
	var lines := PackedByteArray()
	for row: Array in rows:
		lines += PackedByteArray([0]) + words(row, true)
	var file := "89504e470d0a1a0a".hex_decode()
	file += _chunk("IHDR", words([0, rows[0].size(), 0, rows.size()], true) + PackedByteArray([16, 0, 0, 0, 0]))
	if with_gamma:
		file += _chunk("gAMA", words([0, 45455], true))
	return file + _chunk("IDAT", lines.compress(FileAccess.COMPRESSION_DEFLATE)) + _chunk("IEND", [])


static func _chunk(kind: String, data: PackedByteArray) -> PackedByteArray:
	var body := kind.to_ascii_buffer() + data
	# A gzip stream ends with the checksum that PNG wants, in the other byte order.
	var checksum := body.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
	checksum.reverse()
	return words([data.size() >> 16, data.size()], true) + body + checksum
