-- MediaMill's William: SR-KDA on each visual kernel of key frames, summed with weights by AP.
return { title = "William", compete = false, method = "srkda", prefer = "visual", frames = "key" }
