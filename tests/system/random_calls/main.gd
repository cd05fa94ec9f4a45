extends SceneTree
## Calls every method of every class at random, with odd values, from callbacks and from threads.
## Errors are expected. `cargo xtask test system/random-calls` looks for a panic, a crash, a hang or a leak.
##
## The arguments are the first round and the number of rounds. A round's number is its seed.

const Api = preload("api.gd")
const Caller = preload("caller.gd")
const Pool = preload("pool.gd")

const BURSTS = 4
const CALLS_PER_BURST = 25

var _api = Api.new()
## The callers by their threads' ids.
var _callers = {}
var _mutex := Mutex.new()
var _called = {}


func _initialize():
	var first = int(OS.get_cmdline_user_args()[0])
	for number in range(first, first + int(OS.get_cmdline_user_args()[1])):
		# By then the last round's objects have gone.
		await process_frame
		printerr("@round %d, at %d ms" % [number, Time.get_ticks_msec()])
		await _play_round(number)
	for method in _api.all_methods:
		if "%s.%s" % [method.owner, method.name] not in _called:
			printerr("@missed %s.%s" % [method.owner, method.name])
	printerr("@finished")
	quit()


## Stands for any Callable and any signal's handler. Given a count last, as a generator is, it gives that many heights.
func answer(_first = null, _second = null, count = null):
	var caller = _caller()
	if count is Vector2i and (caller == null or not caller.values.is_odd()):
		if caller:
			caller.meddle()
		var heights = PackedFloat32Array()
		heights.resize(count.x * count.y)
		return heights
	if caller == null or not caller.meddle():
		return false
	return caller.values.anything() if caller.values.is_odd() else caller.values.chance(0.7)


## Stands for a virtual method that gives this type.
func answer_as(property):
	var caller = _caller()
	if caller == null or not caller.meddle():
		return {} if property.type == TYPE_DICTIONARY else null
	if property.type == TYPE_OBJECT and not caller.values.is_odd():
		return _api.scripts[property["class_name"]].new()
	return caller.value_for(property)


func _play_round(number):
	DirAccess.make_dir_absolute("res://files")
	for file in DirAccess.get_files_at("res://files"):
		DirAccess.remove_absolute("res://files/" + file)
	for file in ["hills.tif", "hills.png"]:
		DirAccess.copy_absolute("res://.samples/" + file, "res://files/" + file)
	var stage = Node3D.new()
	root.add_child(stage)
	stage.add_child(Camera3D.new())
	var pool = Pool.new()
	pool.add(FileAccess.get_file_as_bytes("res://files/hills.tif"))
	var caller = _enlist(Caller.new(_api, pool, stage, number))
	pool.focus = caller.values.one_of(_api.all_methods).owner
	pool.has_threads = number % 4 == 3
	# A node may need one of another class above it.
	for owner in _api.scripts if ClassDB.is_parent_class(pool.focus, "Node") else []:
		if owner != pool.focus and ClassDB.is_parent_class(owner, "Node"):
			caller.object_of(owner)
	caller.object_of(pool.focus)

	var threads = [Thread.new(), Thread.new()] if pool.has_threads else []
	for index in threads.size():
		threads[index].start(_work.bind(pool, number + (index + 1 << 32)))
	for _burst in BURSTS:
		for _call in CALLS_PER_BURST:
			caller.act()
		await physics_frame
		await process_frame
	for thread in threads:
		# A thread may be waiting for the main one.
		while thread.is_alive():
			await process_frame
		thread.wait_to_finish()

	for finished in _callers.values():
		_called.merge(finished.called)
	_mutex.lock()
	var ended = _callers
	_callers = {}
	_mutex.unlock()
	ended.clear()
	for object in pool.objects():
		if object.has_method("cancel"):
			object.cancel()
			object.wait()
	stage.free()


func _work(pool, seed_number):
	var caller = _enlist(Caller.new(_api, pool, null, seed_number))
	for _call in BURSTS * CALLS_PER_BURST:
		caller.act()


func _enlist(caller):
	_mutex.lock()
	_callers[OS.get_thread_caller_id()] = caller
	_mutex.unlock()
	return caller


## Null between rounds, and on the library's own threads.
func _caller():
	_mutex.lock()
	var caller = _callers.get(OS.get_thread_caller_id())
	_mutex.unlock()
	return caller
