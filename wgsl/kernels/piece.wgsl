// Lets an executor run a long dispatch in pieces, so that the system does not reset the GPU.
// A kernel adds this to its workgroup's number. It is zero where the dispatch runs whole.

@group(0) @binding(14) var<storage, read> first_group: vec3u;
