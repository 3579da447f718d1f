graph [
 directed 1
 node [ id 0 label "a&#38;" graphics [ x 1 ] ]
 node [ id 1 label "b" ]
 edge [ source 0 target 1 weight 2 ]
]
