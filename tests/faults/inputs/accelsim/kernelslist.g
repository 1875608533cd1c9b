MemcpyHtoD,0x0000007f00000000,1024
kernel-1.traceg
