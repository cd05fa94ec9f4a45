extends RefCounted
## What one round has made so far, for later calls to use. Every thread shares it.

## The class that most calls go to.
var focus := ""
var has_threads := false
var _objects = []
var _results = {}
var _kept = []
var _mutex := Mutex.new()


func add(value):
	_mutex.lock()
	if value is Object:
		if value not in _objects:
			_objects.append(value)
	else:
		_results.get_or_add(typeof(value), []).append(value)
	_mutex.unlock()


## Keeps an engine object until the main thread ends the round, since few may be freed on another.
func keep(value):
	_mutex.lock()
	_kept.append(value)
	_mutex.unlock()


func objects(of_class := "Object"):
	_mutex.lock()
	var found = _objects.filter(func(object): return is_instance_valid(object) and object.is_class(of_class))
	_mutex.unlock()
	return found


func results(type):
	_mutex.lock()
	var found = _results.get(type, []).slice(-8)
	_mutex.unlock()
	return found


## Drops the pool's reference, which may be the last. The caller's is the last to go, when the pool is unlocked.
func forget(object):
	_mutex.lock()
	_objects.erase(object)
	_mutex.unlock()
